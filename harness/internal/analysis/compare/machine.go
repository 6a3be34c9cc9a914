package compare

import (
	"math"
	"slices"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/hostnoise"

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
		return math.Abs(math.Log(now / was))
	}
	// No kernel feels a neighbour on its core much more than the probe does.
	allowed := (scatter(rounds.base)+scatter(rounds.next))/2 + shift(probeOf) + sensitivity*shift(controlOf)
	// A kernel can spend all its time passing data between cores.
	if placement := shift(exchangeOf); placement > math.Log(hostnoise.ExchangeTolerance) {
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

// machine returns the control's ratio, or the probe's if only that has moved, and whether it is clearly
// past the threshold. The ratio is 0 where the host has no bearing.
func (c *Comparison) machine(base, next *record.Case) (ratio float64, moved bool) {
	ratio, moved = c.hostRatio(hostTimes(base, controlOf), hostTimes(next, controlOf))
	if probes, crowded := c.hostRatio(hostTimes(base, probeOf), hostTimes(next, probeOf)); crowded && !moved {
		return probes, true
	}
	return ratio, moved
}

func (c *Comparison) hostRatio(base, next []float64) (ratio float64, moved bool) {
	if c.Interleaved || len(base) == 0 || len(next) == 0 {
		return 0, false
	}
	low, high, ok := newRanks(base, next).interval()
	return record.Median(next) / record.Median(base), ok && max(low, -high) > math.Log1p(c.Threshold)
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
