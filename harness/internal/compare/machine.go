package compare

import (
	"math"
	"slices"

	"clsuite/harness/internal/record"

	"gonum.org/v1/gonum/stat"
)

// margins returns how far the logarithm of a row's ratio must rise or fall to be a change.
//
// Interleaved runs share the machine's moods, so the threshold is enough. Other runs can differ in
// every round while nothing changed, which no number of rounds cures. There a change must also
// exceed what the control shows, and a drift as large as the rounds' own scatter.
func (c *Comparison) margins(row *Row, rounds ranks) (up, down float64) {
	threshold := math.Log1p(c.Threshold)
	if c.Interleaved {
		return threshold, threshold
	}
	margin := threshold + (scatter(rounds.base)+scatter(rounds.next))/2
	base, next := controls(row.Base), controls(row.New)
	if len(base) == 0 || len(next) == 0 {
		return margin, margin
	}
	row.Machine = record.Median(next) / record.Median(base)
	low, high, ok := newRanks(base, next).interval(Confidence)
	row.evidence.machineMoved = ok && (low > threshold || high < -threshold)
	machine := math.Log(row.Machine)
	return margin + max(0, machine), margin + max(0, -machine)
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
