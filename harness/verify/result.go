package verify

import (
	"fmt"
	"math"
	"slices"
)

const mismatchesShown = 3

// A Result is the outcome of comparing one buffer.
type Result struct {
	// Elements is how many were compared. The harness refuses a check that leaves any out.
	Elements int
	// Mismatches is how many were wrong.
	Mismatches int
	// MaxError is the largest finite |got − want|.
	MaxError float64
	// MaxShare is the largest error of a right element, as a share of its tolerance. RMSShare is the share of WithRMS's
	// bound that the errors take. Near 1, a right answer is close to failing.
	MaxShare, RMSShare float64
	// Allowance is the sum of the errors that were allowed, by which a comparison notices a changed tolerance.
	Allowance float64
	// Accuracy is measured by InULP alone.
	Accuracy Accuracy

	first []mismatch
	// runs hold the wrong elements, unless there are too many.
	runs   []run
	wanted []Wanted
}

// Wanted has the right values of Count consecutive elements.
type Wanted struct {
	Count int
	// At gives an element's value and the error allowed there, and is safe for concurrent use. From Within, a value is a
	// float64, and from InULP an []Answer.
	At func(i int) (value any, allowed float64)
}

// A mismatch with a negative index concerns no single element.
type mismatch struct {
	index int
	text  string
}

// Fail reports a fault that no comparison of elements expresses.
func Fail(format string, args ...any) Result {
	return Result{Mismatches: 1, first: []mismatch{{-1, fmt.Sprintf(format, args...)}}}
}

// Miss counts element i as wrong, in a comparison of the caller's own. Call it in the order of the elements.
// describe is called only for the first few. Its text may start with a part of the element, as in ".x got 1, want 2".
func (r *Result) Miss(i int, describe func() string) {
	if r.Mismatches++; len(r.first) < mismatchesShown {
		r.first = append(r.first, mismatch{i, describe()})
	}
	if last := len(r.runs) - 1; last >= 0 && r.runs[last].end == i {
		r.runs[last].end++
	} else if len(r.runs) < mostRuns {
		r.runs = append(r.runs, run{i, i + 1})
	}
}

// And joins r with a second check of the same buffer, against a reference that messages call
// name, such as a dataset's own output. The counts remain r's unless only the second check fails.
func (r Result) And(name string, second Result) Result {
	if r.Mismatches > 0 || second.Mismatches == 0 {
		return r
	}
	r.Mismatches, r.runs = second.Mismatches, second.runs
	r.first = nil
	for _, m := range second.first {
		r.first = append(r.first, mismatch{m.index, m.text + " (by " + name + ")"})
	}
	return r
}

// Append joins r with the check of the elements that follow r's.
func (r Result) Append(next Result) Result {
	r.first = slices.Clone(r.first)
	for _, m := range next.first {
		if m.index >= 0 {
			m.index += r.Elements
		}
		if len(r.first) < mismatchesShown {
			r.first = append(r.first, m)
		}
	}
	r.runs = slices.Clip(r.runs)
	for _, later := range next.runs[:min(len(next.runs), max(0, mostRuns-len(r.runs)))] {
		r.runs = append(r.runs, run{r.Elements + later.start, r.Elements + later.end})
	}
	r.wanted = append(slices.Clip(r.wanted), next.wanted...)
	r.Elements += next.Elements
	r.Mismatches += next.Mismatches
	r.Allowance += next.Allowance
	r.Accuracy = r.Accuracy.Join(next.Accuracy)
	r.MaxError = max(r.MaxError, next.MaxError)
	r.MaxShare, r.RMSShare = max(r.MaxShare, next.MaxShare), max(r.RMSShare, next.RMSShare)
	return r
}

// Wanted returns, in order, the right values of the elements that Exact, Within or InULP compared. This is how
// "suite export" and --save learn an output's expectation.
func (r Result) Wanted() []Wanted { return r.wanted }

// String lists the first mismatches.
func (r Result) String() string { return r.Describe(nil) }

func (r *Result) observe(distance float64) {
	if distance > r.MaxError && distance <= math.MaxFloat64 {
		r.MaxError = distance
	}
}
