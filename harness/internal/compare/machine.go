package compare

import (
	"math"
	"slices"

	"clsuite/harness/internal/quiet"
	"clsuite/harness/internal/record"

	"gonum.org/v1/gonum/stat"
)

// sensitivity is how much more than the control a kernel may feel other processes. The control only
// computes, while a kernel's threads also wait for each other.
const sensitivity = 2

// drift returns how far the logarithm of the ratio of two runs that were not interleaved can be from
// 0 while nothing changed. No number of rounds averages that away.
//
// It is as large as the rounds' own scatter, and grows by what is known of the machine. That holds in
// both directions: some kernels are faster on a busy machine, or on cores that lie far apart.
func drift(base, next *record.Case, rounds ranks) float64 {
	shift := func(of func(record.Round) int64) float64 {
		was, now := record.Median(hostTimes(base, of)), record.Median(hostTimes(next, of))
		if was == 0 || now == 0 {
			return 0
		}
		return math.Log(now / was)
	}
	// No kernel feels a neighbour on its core more than the probe does. What the control shows beyond
	// that comes from other processes.
	neighbours := shift(probeOf)
	allowed := (scatter(rounds.base)+scatter(rounds.next))/2 + math.Abs(neighbours) + sensitivity*math.Abs(shift(controlOf)-neighbours)
	// A kernel can spend all its time passing data between cores.
	if placement := math.Abs(shift(exchangeOf)); placement > math.Log(quiet.ExchangeTolerance) {
		allowed += placement
	}
	return allowed
}

func controlOf(r record.Round) int64  { return r.ControlNS }
func probeOf(r record.Round) int64    { return r.ProbeNS }
func exchangeOf(r record.Round) int64 { return r.ExchangeNS }

// hostTimes returns one of the host's own times from each round, unless the host has no part in the case's.
func hostTimes(c *record.Case, of func(record.Round) int64) (times []float64) {
	for _, round := range c.Rounds {
		if ns := of(round); ns > 0 && c.TimingMethod != "gated-events" {
			times = append(times, float64(ns))
		}
	}
	return times
}

// machine returns the control's ratio, and whether that is clearly past the threshold. The ratio is
// 0 where the control has no bearing.
func (c *Comparison) machine(baseCase, nextCase *record.Case) (ratio float64, moved bool) {
	base, next := hostTimes(baseCase, controlOf), hostTimes(nextCase, controlOf)
	if c.Interleaved || len(base) == 0 || len(next) == 0 {
		return 0, false
	}
	low, high, ok := newRanks(base, next).interval()
	return record.Median(next) / record.Median(base), ok && max(low, -high) > math.Log1p(c.Threshold)
}

// inLikeConditions returns the two cases with only the rounds that found the cores in one and the same
// state, if there are enough of those. The choice does not look at the times, so it cannot make a change.
func inLikeConditions(base, next *record.Case) (likeBase, likeNext *record.Case) {
	const (
		// As many pairs as seven rounds a side give.
		fewestPairs = 7 * 7
		// The states are few, so the first rounds show them all.
		mostTried = 50
	)
	likeBase, likeNext = base, next
	most := fewestPairs - 1
	for _, model := range base.Rounds[:min(len(base.Rounds), mostTried)] {
		was, now := roundsLike(base, model), roundsLike(next, model)
		if pairs := len(was.Rounds) * len(now.Rounds); pairs > most {
			likeBase, likeNext, most = was, now, pairs
		}
	}
	return likeBase, likeNext
}

func roundsLike(c *record.Case, model record.Round) *record.Case {
	conditions := func(r record.Round) quiet.Conditions {
		return quiet.Conditions{ProbeNS: r.ProbeNS, ExchangeNS: r.ExchangeNS}
	}
	like := *c
	like.Rounds = slices.DeleteFunc(slices.Clone(c.Rounds), func(r record.Round) bool { return !conditions(r).Like(conditions(model)) })
	return &like
}

// scatter estimates a standard deviation from the quartiles, so that one bad round does not count.
func scatter(sorted []float64) float64 {
	const normalQuartileRange = 1.349
	return (stat.Quantile(0.75, stat.Empirical, sorted, nil) - stat.Quantile(0.25, stat.Empirical, sorted, nil)) / normalQuartileRange
}

// fastest returns the median of the rounds' fastest samples.
func fastest(c *record.Case) float64 {
	var times []int64
	for _, round := range c.Rounds {
		if len(round.SamplesNS) > 0 {
			times = append(times, slices.Min(round.SamplesNS))
		}
	}
	return record.Median(times)
}
