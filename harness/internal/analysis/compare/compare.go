// Package compare says, case by case, whether a new run differs from a baseline.
// docs/comparing.md explains the method.
package compare

import (
	"cmp"
	"math"
	"slices"

	"clsuite/harness/internal/record"

	"gonum.org/v1/gonum/stat"
)

// DefaultThreshold is the least change that matters, unless the user names another.
const DefaultThreshold = 0.05

// A Comparison holds a row for each case of either run.
type Comparison struct {
	Base *record.Result `json:"-"`
	New  *record.Result `json:"-"`
	// Threshold is the least change that matters, as a share of the time.
	Threshold float64 `json:"threshold"`
	// Interleaved tells that the two runs took their rounds in turn.
	Interleaved bool         `json:"interleaved"`
	Differences []Difference `json:"differences"`
	// Geomean is the geometric mean of the rows' ratios, and GeomeanCases their number.
	Geomean      float64 `json:"geomean,omitempty"`
	GeomeanCases int     `json:"geomean_cases"`
	Rows         []*Row  `json:"rows"`
}

// A Row compares one case.
type Row struct {
	ID string `json:"id"`
	// BaseID is set if the baseline's case has another id, which it has for another variant.
	BaseID  string  `json:"baseline_id,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Ratio is the new time over the baseline's, or 0 if there is none.
	Ratio float64 `json:"ratio,omitempty"`
	// Low and High are the ratio's interval, or 0 if there are too few rounds for one.
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
	// Machine is the same ratio for the host-only control, or 0 where that has no bearing.
	Machine float64 `json:"machine_ratio,omitempty"`
	// Reason explains the verdict and, for Unsure, says what would settle it.
	Reason string `json:"reason,omitempty"`

	BaseNS float64 `json:"baseline_ns,omitempty"`
	NewNS  float64 `json:"new_ns,omitempty"`
	// The rounds are those that were compared. SetAside counts the others, which found the cores in another state.
	SetAside   int `json:"rounds_set_aside,omitempty"`
	BaseRounds int `json:"baseline_rounds"`
	NewRounds  int `json:"new_rounds"`

	// Base and New are nil on the side that lacks the case.
	Base *record.Case `json:"-"`
	New  *record.Case `json:"-"`

	evidence evidence
}

// Results compares two results as they stand.
func Results(base, next *record.Result, threshold float64) *Comparison {
	c := begin(base, next, threshold)
	c.look(falseAlarms)
	return c.finish()
}

// Settle compares two results, and measures the doubtful rows again until they are settled or have
// maxRounds. Each call of more doubles the rounds: it must bring the cases that it can measure up to
// that number, in place. It gets them in pairs, the baseline's first.
//
// Each look at the evidence uses half of what is left of the allowance for false alarms, and the last
// uses the rest. So all the looks together raise no more of them than Results does.
func Settle(base, next *record.Result, threshold float64, maxRounds int, more func(cases []*record.Case, rounds int) error) (*Comparison, error) {
	c := begin(base, next, threshold)
	allowance := falseAlarms
	for rounds := max(1, next.Settings.Rounds); rounds < maxRounds; {
		allowance /= 2
		c.look(allowance)
		var doubtful []*record.Case
		for _, row := range c.Rows {
			if row.Verdict == Unsure {
				doubtful = append(doubtful, row.Base, row.New)
			}
		}
		if len(doubtful) == 0 {
			return c.finish(), nil
		}
		rounds = min(2*rounds, maxRounds)
		if err := more(doubtful, rounds); err != nil {
			return nil, err
		}
	}
	c.look(allowance)
	return c.finish(), nil
}

func begin(base, next *record.Result, threshold float64) *Comparison {
	pairing := base.Settings.Pairing
	return &Comparison{
		Base: base, New: next, Threshold: threshold, Rows: match(base.Cases, next.Cases),
		Interleaved: pairing != "" && pairing == next.Settings.Pairing,
	}
}

// finish sorts the rows and sums them up.
func (c *Comparison) finish() *Comparison {
	c.Differences = c.differences()
	var ratios []float64
	for _, row := range c.Rows {
		if row.Ratio > 0 {
			ratios = append(ratios, row.Ratio)
		}
	}
	if c.GeomeanCases = len(ratios); len(ratios) > 0 {
		c.Geomean = stat.GeometricMean(ratios, nil)
	}
	slices.SortStableFunc(c.Rows, func(a, b *Row) int {
		return cmp.Or(slices.Index(Verdicts, a.Verdict)-slices.Index(Verdicts, b.Verdict), cmp.Compare(b.effect(), a.effect()))
	})
	return c
}

// effect is the size of a change in either direction. Rows without one keep the run's order.
func (r *Row) effect() float64 {
	if r.Ratio == 0 || r.Verdict == Same {
		return 0
	}
	return math.Abs(math.Log(r.Ratio))
}

// Count returns the number of rows that have one of the verdicts.
func (c *Comparison) Count(verdicts ...Verdict) (count int) {
	for _, row := range c.Rows {
		if slices.Contains(verdicts, row.Verdict) {
			count++
		}
	}
	return count
}
