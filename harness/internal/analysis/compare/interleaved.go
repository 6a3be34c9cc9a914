package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	// pairedIntervalFrom is the number of matched rounds from which their ratios give an interval.
	pairedIntervalFrom = 5
	// pairedTestFrom is the number from which they give the p-value too. With fewer, the signed-rank
	// test has too few outcomes to survive the correction for the rows.
	pairedTestFrom = 14
	// A change is plain, however many rows there are, if all of plainRounds a side show plainFactor.
	plainFactor, plainRounds = 1.5, 7
)

// A rankTest is what interleaved rounds say of a change past the threshold.
type rankTest struct {
	// p is the two-sided p-value, and leastP the smallest that it could be with this many rounds.
	p, leastP float64
	plain     bool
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
			row.Detectable, row.promising = c.detectable(row, level), row.times.fewest() > 0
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
	apart := newRanks(base, next)
	forInterval, forTest := apart, apart
	if row.times.matched && count >= pairedIntervalFrom {
		forInterval = newSignedRanks(base, next)
	}
	if count >= pairedTestFrom {
		forTest = forInterval
	}
	row.setInterval(forInterval)
	if row.Ratio < 1 {
		apart, forTest = apart.swapped(), forTest.swapped()
	}
	margin := math.Log1p(c.Threshold)
	row.test.leastP = 2 * forTest.chance(0)
	if !c.negligible(row.Ratio) {
		row.test.p = 2 * forTest.exceeds(margin)
		row.test.plain = count >= plainRounds && apart.within(max(margin, math.Log(plainFactor))) == 0
	}
}

// setInterval gives the row an interval that holds its ratio. Matched rounds give the ratio too, as the
// Hodges–Lehmann estimate: on a machine with two speeds, the two medians can fall on either side of the gap.
func (r *Row) setInterval(rounds ranks) {
	low, high, ok := rounds.interval()
	if !ok {
		return
	}
	if rounds.signed {
		r.Ratio = math.Exp((rounds.difference((rounds.pairs()+1)/2) + rounds.difference(rounds.pairs()/2+1)) / 2)
	}
	r.Low, r.High = min(math.Exp(low), r.Ratio), max(math.Exp(high), r.Ratio)
}

func (c *Comparison) decide(row *Row, level float64) (verdict Verdict, reason string) {
	switch test := row.test; {
	case test.p <= level || test.plain:
		return changeOf(row.Ratio), ""
	case row.within(1 + c.Threshold):
		return Same, ""
	case row.Low == 0 || test.leastP > level && test.p == test.leastP:
		return Unsure, row.times.tooFew(max(roundsToReach(level), row.times.fewest()+1))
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
		return "another process was using the device, and such rounds do not count"
	}
	return fmt.Sprintf("too few rounds: it takes %d a side", needed)
}

// detectable estimates the least slowdown that the row would have shown. It must clear the threshold
// by about the interval's whole width, because it is corrected for the rows.
func (c *Comparison) detectable(row *Row, level float64) float64 {
	switch rounds := max(c.mostRounds, row.times.fewest()); {
	case row.Low == 0:
		return 0
	case rounds >= roundsToReach(level):
		return (1 + c.Threshold) * row.High / row.Low
	case rounds >= plainRounds:
		return max(1+c.Threshold, plainFactor) * row.High / row.Low
	}
	return 0
}

// roundsToReach returns the least rounds a side with which a p-value can be as small as level.
func roundsToReach(level float64) int {
	// Two sides of n rounds have 2n choose n orders, and in two of them the sides do not overlap.
	n, orders := 1, 2.0
	for 2/orders > level {
		n++
		orders *= float64(4*n-2) / float64(n)
	}
	return n
}

// advice says what would settle a row whose interval is too wide, which narrows with the square
// root of the rounds.
func (c *Comparison) advice(row *Row) string {
	const hopeless = 200
	room := math.Log1p(c.Threshold) - math.Abs(math.Log(row.Ratio))
	// A change needs about twice the evidence that "same" does, because it is corrected for the rows.
	reach := math.Log(row.High/row.Low) / 2
	if room < 0 {
		reach *= 2
	}
	if needed := math.Ceil(float64(row.times.fewest()) * max(1.5, reach*reach/(room*room))); needed <= hopeless {
		// A round figure, so that rows share a footnote.
		return fmt.Sprintf("about %.0f rounds a side would settle it", 25*math.Exp2(max(0, math.Ceil(math.Log2(needed/25)))))
	}
	return "too noisy, or too near the threshold, for more rounds to settle it"
}
