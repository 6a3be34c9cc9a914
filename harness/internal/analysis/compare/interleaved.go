package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"clsuite/harness/internal/stats"
)

const (
	// pairedIntervalFrom is the number of matched rounds from which their ratios give an interval.
	pairedIntervalFrom = 5
	// pairedTestFrom is the number of matched rounds from which their ratios give the p-value too. With fewer, the
	// signed-rank test cannot reach the significance level after the correction for multiple comparisons.
	pairedTestFrom = 14
	// A change counts without a p-value if each side has obviousRounds rounds, and every round of one side differs from
	// every round of the other by obviousFactor.
	obviousFactor, obviousRounds = 1.5, 7
)

// A rankTest is what interleaved rounds say of a change past the threshold.
type rankTest struct {
	// p is the two-sided p-value, and leastP the smallest that it could be with this many rounds.
	p, leastP float64
	obvious   bool
}

// judgeInterleaved gives a verdict to those of the rows that have none. Their sides were measured in
// turn, so drift cancels and the rounds' own scatter is all the noise.
func (c *Comparison) judgeInterleaved(rows []*Row, allowance float64) {
	for _, row := range rows {
		if row.Verdict == "" {
			c.testRanks(row)
		}
	}
	// Holm's method: the strongest evidence is tested first, and each change found eases the next test.
	slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(a.test.p, b.test.p) })
	left := len(rows)
	for _, row := range rows {
		level := allowance / float64(left)
		if row.test.p <= level {
			left--
		}
		if row.Verdict == "" {
			row.Verdict, row.Reason = c.decide(row, level)
			row.Detectable, row.worthMoreRounds = c.detectable(row, level), true
			c.judgeHuge(row)
		}
	}
}

func (c *Comparison) testRanks(row *Row) {
	row.test = rankTest{p: 1, leastP: 1}
	count := row.times.fewest()
	if count == 0 {
		return
	}
	base, next := row.times.forEqualWork()
	unpaired := stats.NewRanks(base, next)
	forInterval, forTest := unpaired, unpaired
	paired := row.times.matched && count >= pairedIntervalFrom
	if paired {
		forInterval = stats.NewSignedRanks(base, next)
	}
	if count >= pairedTestFrom {
		forTest = forInterval
	}
	if low, high, ok := forInterval.Interval(Confidence); ok {
		// On a machine with bimodal times, the two medians can fall into different modes. Paired rounds share their
		// mode.
		if paired {
			row.Ratio = math.Exp(forInterval.Estimate())
			row.NewNS = row.BaseNS * row.Ratio * row.times.work
		}
		row.Low, row.High = min(math.Exp(low), row.Ratio), max(math.Exp(high), row.Ratio)
	}
	if row.Ratio < 1 {
		unpaired, forTest = unpaired.Swapped(), forTest.Swapped()
	}
	margin := math.Log1p(c.Threshold)
	row.test.leastP = 2 * forTest.LeastPValue()
	if !c.negligible(row.Ratio) {
		row.test.p = 2 * forTest.PValue(margin)
		row.test.obvious = count >= obviousRounds && unpaired.CountWithin(max(margin, math.Log(obviousFactor))) == 0
	}
}

func (c *Comparison) decide(row *Row, level float64) (verdict Verdict, reason string) {
	switch test := row.test; {
	case test.p <= level || test.obvious:
		return changeOf(row.Ratio), ""
	case row.within(1 + c.Threshold):
		return Same, ""
	case row.Low == 0 || test.leastP > level && test.p == test.leastP:
		return Unsure, row.times.tooFew(max(stats.RoundsToReach(level), row.times.fewest()+1))
	}
	return Unsure, c.advice(row)
}

func changeOf(ratio float64) Verdict {
	if ratio > 1 {
		return Slower
	}
	return Faster
}

func (p pair) tooFew(needed int) string {
	if p.shared > 0 {
		return "another process was using the device, and such rounds do not count: measure again alone"
	}
	return fmt.Sprintf("too few rounds: it takes %d a side", needed)
}

// detectable estimates the smallest slowdown that the row would have shown. Because of the correction for multiple
// comparisons, a slowdown must exceed the threshold by about the interval's whole width.
func (c *Comparison) detectable(row *Row, level float64) float64 {
	switch rounds := max(c.mostRounds, row.times.fewest()); {
	case row.Low == 0:
		return 0
	case rounds >= stats.RoundsToReach(level):
		return (1 + c.Threshold) * row.High / row.Low
	case rounds >= obviousRounds:
		return max(1+c.Threshold, obviousFactor) * row.High / row.Low
	}
	return 0
}

// advice says how many rounds would settle a row. An interval narrows with the square root of the rounds.
func (c *Comparison) advice(row *Row) string {
	const hopeless = 200
	room := math.Log1p(c.Threshold) - math.Abs(math.Log(row.Ratio))
	// A change needs about twice the evidence that "same" does, because of the correction for multiple comparisons.
	halfWidth := math.Log(row.High/row.Low) / 2
	if room < 0 {
		halfWidth *= 2
	}
	needed := math.Ceil(float64(row.times.fewest()) * max(1.5, halfWidth*halfWidth/(room*room)))
	if needed <= hopeless {
		// The figure is rounded up, so that several rows share one footnote.
		needed = 25 * math.Exp2(max(0, math.Ceil(math.Log2(needed/25))))
		return fmt.Sprintf("about %.0f rounds a side would settle it", needed)
	}
	return "too noisy, or too near the threshold, for more rounds to settle it"
}
