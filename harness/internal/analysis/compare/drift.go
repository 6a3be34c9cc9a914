package compare

import (
	"math"
	"slices"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// Every figure in this file is the natural logarithm of a time or of a ratio.

const (
	// enoughCases is the fewest cases from which a run's drift can be estimated.
	enoughCases = 8
	// usualDrift is the standard deviation of a case's change between two runs on a shared CPU. It is assumed where
	// there are too few cases to estimate it.
	usualDrift = 0.06
)

// drift estimates, from all cases of two separate runs, how far times moved for reasons other than the kernels.
type drift struct {
	// many is set if there are enough cases to estimate common and spread.
	many bool
	// common is the median of the cases' changes, and spread their deviation about it.
	common, spread float64
	// scatter is the usual deviation of a case's rounds.
	scatter    float64
	base, next hostReadings
	// unloaded is the calibration loop's time with no other process about.
	unloaded    float64
	onHostCores bool
}

// hostReadings are the log times of some rounds' probes: the calibration loop, which feels other
// processes, the SMT contention probe, and the core-to-core latency.
type hostReadings struct{ control, probe, exchange []float64 }

func readingsOf(rounds []record.Round) hostReadings {
	logs := func(of func(record.Round) int64) []float64 {
		var times []float64
		for _, round := range rounds {
			if ns := of(round); ns > 0 {
				times = append(times, float64(ns))
			}
		}
		return stats.Logs(times)
	}
	return hostReadings{
		logs(func(r record.Round) int64 { return r.ControlNS }),
		logs(func(r record.Round) int64 { return r.ProbeNS }),
		logs(func(r record.Round) int64 { return r.ExchangeNS }),
	}
}

// drift uses every case that has both a stored time and a new one. A case with a replay contributes the replay's.
func (c *Comparison) drift() drift {
	var changes, scatters []float64
	var base, next []record.Round
	for _, row := range c.Rows {
		if p := row.againstStored(); p.fewest() >= fewestStored {
			changes = append(changes, math.Log(p.ratio()))
			scatters = append(scatters, p.scatter())
			base, next = append(base, p.base.rounds...), append(next, p.next.rounds...)
		}
	}
	d := drift{
		many: len(changes) >= enoughCases, scatter: stats.Median(scatters),
		base: readingsOf(base), next: readingsOf(next),
		onHostCores: c.Base.TimedOnHost() || c.New.TimedOnHost(),
	}
	d.unloaded = stats.Quantile(slices.Concat(d.base.control, d.next.control), 0.1)
	if d.many {
		d.common, d.spread = stats.Median(changes), stats.MedianDeviation(changes)
	} else if d.onHostCores {
		d.spread = usualDrift
	}
	return d
}

// reversed exchanges the runs, so that what is said of a slowdown holds for a speed-up.
func (d drift) reversed() drift {
	d.common, d.base, d.next = -d.common, d.next, d.base
	return d
}

func (p pair) reversed() pair {
	p.base, p.next, p.work = p.next, p.base, 1/p.work
	return p
}

// scatter is the deviation of a case's rounds, over both sides.
func (p pair) scatter() float64 {
	base, next := stats.Logs(p.base.medians), stats.Logs(p.next.medians)
	return math.Hypot(stats.QuartileDeviation(base), stats.QuartileDeviation(next)) / math.Sqrt2
}

// rise is how far the median of the readings has gone up, or 0 if it has not.
func rise(was, now []float64) float64 {
	if len(was) == 0 || len(now) == 0 {
		return 0
	}
	return max(0, stats.Median(now)-stats.Median(was))
}

// interference is the slowdown that the host's readings could explain, split by cause.
type interference struct{ load, contention, placement float64 }

func (h interference) most() float64 { return max(h.load, h.contention, h.placement) }

// interference counts only the readings that got worse, because a faster machine explains no slowdown.
func (d drift) interference(p pair, warmCache bool) (h interference) {
	const (
		// The calibration loop varies this much on an idle machine, over a run and over one case.
		idleRun, idleCase = 0.15, 0.25
		// Load slows a kernel more than the calibration loop, because a kernel's threads wait for each other.
		sensitivity = 2
		// With a cold cache most data comes from memory, wherever the cores lie.
		coldShare = 0.25
	)
	if !p.base.onHost && !p.next.onHost {
		return h
	}
	was, now := readingsOf(p.base.rounds), readingsOf(p.next.rounds)
	if len(now.control) > 0 {
		inRun, inCase := stats.Quantile(d.next.control, 0.75), stats.Median(now.control)
		h.load = sensitivity * max(0, inRun-d.unloaded-idleRun, inCase-d.unloaded-idleCase)
	}
	h.contention = rise(d.base.probe, d.next.probe)
	apart, share := rise(d.base.exchange, d.next.exchange), coldShare
	if warmCache {
		apart, share = max(apart, rise(was.exchange, now.exchange)), 1
	}
	// Cores that share no cache are several times as far apart.
	if apart > math.Ln2 {
		h.placement = share * apart
	}
	return h
}

// deviation is the standard deviation of an unchanged case's log ratio. The measured spread is capped at what
// noise could cause, because real changes in many cases would otherwise mask each other.
func (d drift) deviation(p pair, h interference) float64 {
	if !p.base.onHost && !p.next.onHost {
		return 0
	}
	return min(d.spread, max(usualDrift, d.scatter)+h.most()/2)
}
