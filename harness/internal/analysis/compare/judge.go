package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"clsuite/harness/internal/record"
)

const (
	// falseAlarms bounds the chance that a whole comparison calls any row slower or faster wrongly.
	falseAlarms = 0.05
	// Confidence is that of a row's interval. Each end is a one-sided test at 5%.
	Confidence = 0.90
	// pairedFrom is the number of interleaved rounds from which they are tested two by two. With
	// fewer, that test has too few outcomes to survive the correction for the rows.
	pairedFrom = 14
)

// evidence is what a row's rounds say of a change.
type evidence struct {
	// p is the two-sided p-value for a change past the threshold and past what the machine explains.
	p float64
	// leastP is the smallest that p could be with this many rounds.
	leastP float64
	// machineMoved tells that the control itself changed by more than the threshold.
	machineMoved bool
}

// look gives a verdict to each row that is not yet settled, with this allowance for false alarms.
func (c *Comparison) look(allowance float64) {
	var timed []*Row
	for _, row := range c.Rows {
		if row.Verdict == "" || row.Verdict == Unsure {
			c.weigh(row)
		}
		if row.Ratio > 0 {
			timed = append(timed, row)
		}
	}
	// Holm's method: the strongest evidence is tested first, and each change found eases the next test.
	slices.SortStableFunc(timed, func(a, b *Row) int { return cmp.Compare(a.evidence.p, b.evidence.p) })
	left := len(timed)
	for _, row := range timed {
		level := allowance / float64(left)
		significant := row.evidence.p <= level
		if significant {
			left--
		}
		if row.Verdict == "" {
			row.Verdict, row.Reason = c.decide(row, significant, level)
		}
	}
}

// weigh fills in a row's figures. It leaves the verdict empty if that depends on them.
func (c *Comparison) weigh(row *Row) {
	*row = Row{ID: row.ID, BaseID: row.BaseID, Base: row.Base, New: row.New}
	baseCase, nextCase := row.Base, row.New
	if !c.Interleaved && baseCase != nil && nextCase != nil {
		baseCase, nextCase = inLikeConditions(baseCase, nextCase)
		row.SetAside = len(row.Base.Rounds) + len(row.New.Rounds) - len(baseCase.Rounds) - len(nextCase.Rounds)
	}
	var base, next []float64
	row.BaseNS, base = times(baseCase)
	row.NewNS, next = times(nextCase)
	row.BaseRounds, row.NewRounds = len(base), len(next)
	if row.Verdict, row.Reason = c.byStatus(row); row.Verdict != "" {
		return
	}
	row.Ratio, row.evidence = row.NewNS/row.BaseNS, evidence{p: 1, leastP: 1}
	rounds := newRanks(base, next)
	if c.Interleaved && len(base) == len(next) && len(base) >= pairedFrom {
		rounds = newSignedRanks(base, next)
	}
	if rounds.pairs() == 0 {
		return
	}
	row.setInterval(rounds)
	row.Machine, row.evidence.machineMoved = c.machine(baseCase, nextCase)
	row.evidence.leastP = 2 * rounds.chance(0)

	// Interleaved runs share the machine's moods, so for them the threshold is enough.
	change, margin := math.Log(row.Ratio), math.Log1p(c.Threshold)
	if !c.Interleaved {
		margin += drift(baseCase, nextCase, rounds)
	}
	// Waiting for a busy core can multiply a short kernel's usual time, but spares its fastest samples.
	if row.evidence.machineMoved {
		if best := math.Log(fastest(nextCase) / fastest(baseCase)); math.Abs(best) <= margin || best*change < 0 {
			return
		}
	}
	if change > margin {
		row.evidence.p = 2 * rounds.exceeds(margin)
	} else if -change > margin {
		row.evidence.p = 2 * rounds.swapped().exceeds(margin)
	}
}

// setInterval gives the row an interval that holds its ratio. The interval is centred on the median of
// the pairs' ratios, which is not quite the ratio of the medians.
func (r *Row) setInterval(rounds ranks) {
	low, high, ok := rounds.interval()
	if !ok {
		return
	}
	// Where the machine had two speeds, the two medians can fall on either side of the gap.
	if change := math.Log(r.Ratio); rounds.signed && (change < low || change > high) {
		r.Ratio = math.Exp(rounds.difference((rounds.pairs() + 1) / 2))
	}
	r.Low, r.High = min(math.Exp(low), r.Ratio), max(math.Exp(high), r.Ratio)
}

// times returns a case's time and its rounds' medians, if it is there and passed.
func times(c *record.Case) (ns float64, rounds []float64) {
	if c == nil || c.Status != record.Pass {
		return 0, nil
	}
	rounds = c.RoundMedians()
	return cmp.Or(record.Median(rounds), c.KernelNS), rounds
}

func (c *Comparison) decide(row *Row, significant bool, level float64) (verdict Verdict, reason string) {
	limit, e := 1+c.Threshold, row.evidence
	switch {
	case significant && row.Ratio > 1:
		return Slower, ""
	case significant:
		return Faster, ""
	case e.machineMoved && row.Machine > 1:
		return Unsure, fmt.Sprintf("the machine itself was %.2f× slower: try again, or use suite ab", row.Machine)
	case e.machineMoved:
		return Unsure, fmt.Sprintf("the machine itself was %.2f× faster: use a new baseline, or suite ab", 1/row.Machine)
	case row.Low >= 1/limit && row.High <= limit:
		return Same, ""
	case row.Low == 0 || e.leastP > level && e.p == e.leastP:
		return Unsure, fmt.Sprintf("too few rounds: it takes %d a side", max(roundsToReach(level), min(row.BaseRounds, row.NewRounds)+1))
	}
	return Unsure, c.advice(row)
}

// roundsToReach returns the least rounds a side with which a p-value can be as small as level.
func roundsToReach(level float64) int {
	for n := 1; ; n++ {
		if side := make([]float64, n); 2*(ranks{base: side, next: side}).chance(0) <= level {
			return n
		}
	}
}

// advice says what would settle a row whose interval is too wide, which narrows with the square
// root of the rounds.
func (c *Comparison) advice(row *Row) string {
	const hopeless = 200
	room := math.Log1p(c.Threshold) - math.Abs(math.Log(row.Ratio))
	if room < 0 && row.Machine > 0 {
		return "within what noise and drift explain: use suite ab"
	}
	rounds := float64(min(row.BaseRounds, row.NewRounds))
	// A change needs about twice the evidence that "same" does, because it is corrected for the rows.
	reach := math.Log(row.High/row.Low) / 2
	if room < 0 {
		reach *= 2
	}
	if needed := math.Ceil(rounds * max(1.5, reach*reach/(room*room))); needed <= hopeless {
		return fmt.Sprintf("about %.0f rounds a side would settle it", needed)
	}
	return fmt.Sprintf("too noisy, or too near the threshold: --threshold %.0f%% would settle it", math.Ceil(100*(max(row.High, 1/row.Low)-1)))
}
