package compare

import (
	"math"
	"slices"

	"clsuite/harness/internal/record"

	"gonum.org/v1/gonum/stat"
)

// sensitivity is how much more than the control a kernel may feel a change in the machine. The control
// only computes, while a kernel also waits for memory and for threads to wake.
const sensitivity = 2

// margin returns how far the logarithm of a row's ratio must be from 0 to be a change.
//
// Interleaved runs share the machine's moods, so the threshold is enough. Other runs can differ in
// every round while nothing changed, which no number of rounds cures. So the margin grows by a drift
// as large as the rounds' own scatter, and by what the control shows. That holds in both directions:
// a short kernel is faster on a busy machine, whose cores are already awake.
func (c *Comparison) margin(row *Row, rounds ranks) float64 {
	margin := math.Log1p(c.Threshold)
	if !c.Interleaved {
		margin += (scatter(rounds.base) + scatter(rounds.next)) / 2
	}
	if row.Machine > 0 {
		margin += sensitivity * math.Abs(math.Log(row.Machine))
	}
	return margin
}

// machine returns the control's ratio, and whether that is clearly past the threshold. The ratio is
// 0 where the control has no bearing.
func (c *Comparison) machine(row *Row) (ratio float64, moved bool) {
	base, next := controls(row.Base), controls(row.New)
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

// controls returns the times of the host-only loop, unless the host has no part in the case's time.
func controls(c *record.Case) []float64 {
	if c.TimingMethod == "gated-events" {
		return nil
	}
	times := make([]float64, len(c.Rounds))
	for i, round := range c.Rounds {
		times[i] = float64(round.ControlNS)
	}
	return slices.DeleteFunc(times, func(ns float64) bool { return ns <= 0 })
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
