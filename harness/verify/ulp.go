package verify

import (
	"cmp"
	"fmt"
	"math"
	"sync"

	"github.com/x448/float16"
)

// A Range is the numbers from Low to High, infinities included, where −0 lies below +0. A Range of two NaNs holds
// only NaN, and Anything holds every number and NaN.
type Range struct{ Low, High float64 }

// Anything is the range of a result that no rule covers.
var Anything = Range{math.Inf(-1), math.Inf(1)}

// Holds reports whether x lies in the range.
func (r Range) Holds(x float64) bool {
	if math.IsNaN(x) {
		return math.IsNaN(r.Low) || r == Anything
	}
	return inOrder(r.Low, x) && inOrder(x, r.High)
}

func inOrder(a, b float64) bool { return a < b || a == b && (math.Signbit(a) || !math.Signbit(b)) }

// Join returns the smallest range that holds both.
func (r Range) Join(other Range) Range {
	if math.IsNaN(r.Low) != math.IsNaN(other.Low) {
		return Anything
	}
	return Range{min(r.Low, other.Low), max(r.High, other.High)}
}

// An Answer is a true value, and the results that are right for it.
type Answer struct {
	Range
	// The true value is Nearest + Rest·Unit. Nearest is a number of the result's type, and Unit is one unit in
	// the last place (ULP). With a Unit of 0, no error is measured.
	Nearest, Rest, Unit float64
	// Bound is the error in ULP from which the range was derived.
	Bound float64
}

// errorOf is 0 where either number is not finite, since no distance describes that.
func (a Answer) errorOf(got float64) float64 {
	if ulps := math.Abs((got-a.Nearest)/a.Unit - a.Rest); ulps <= math.MaxFloat64 {
		return ulps
	}
	return 0
}

// Accuracy sums up errors in ULP.
type Accuracy struct {
	// Worst is the largest error, and WorstAt names the element that has it.
	Worst   float64
	WorstAt string
	// Sum adds up the errors of Count elements.
	Sum   float64
	Count int
}

// Join returns the accuracy of the elements of both. Of two equal errors, a's stays the worst.
func (a Accuracy) Join(other Accuracy) Accuracy {
	if other.Worst > a.Worst {
		a.Worst, a.WorstAt = other.Worst, other.WorstAt
	}
	a.Sum, a.Count = a.Sum+other.Sum, a.Count+other.Count
	return a
}

// InULP requires got[i] to lie in the range of one of want(i), and measures its error from the nearest of those.
// The first answer is the usual one, and the others are exceptions such as a flushed denormal. name(i) says in
// messages what was computed, as in "sin(0.5)". InULP calls want from several goroutines.
func InULP[T Number](got []T, want func(i int) []Answer, name func(i int) string) Result {
	if halves, ok := any(got).([]float16.Float16); ok {
		return InULP(widen(halves), want, name)
	}
	var lock sync.Mutex
	var accuracy Accuracy
	var worstAt int
	wanted := func(i int) (any, float64) { return want(i), 0 }
	result := inParallel(len(got), wanted, func(r *Result, start, end int) {
		part, at := Accuracy{}, start
		for i := start; i < end; i++ {
			g, answers := float64(got[i]), want(i)
			usual := answers[0]
			ulps, right := leastError(g, answers)
			if ulps > part.Worst {
				part.Worst, at = ulps, i
			}
			if usual.Unit > 0 {
				part.Sum, part.Count = part.Sum+ulps, part.Count+1
			}
			if usual.Unit > 0 || !right {
				r.observe(math.Abs(g - usual.Nearest))
			}
			r.Allowance += usual.Bound
			if right && ulps <= usual.Bound {
				r.MaxShare = max(r.MaxShare, ulps/cmp.Or(usual.Bound, 1))
			} else if !right {
				r.Miss(i, func() string { return fmt.Sprintf("%s: got %v, %s", name(i), got[i], miss[T](usual, ulps)) })
			}
		}
		lock.Lock()
		defer lock.Unlock()
		if part.Worst > accuracy.Worst || part.Worst == accuracy.Worst && at < worstAt {
			worstAt = at
		}
		accuracy = accuracy.Join(part)
	})
	if result.Accuracy = accuracy; accuracy.Worst > 0 {
		result.Accuracy.WorstAt = name(worstAt)
	}
	return result
}

// leastError returns the smallest error among the answers whose range holds got. If no range holds it, the error is
// measured from the first answer.
func leastError(got float64, answers []Answer) (ulps float64, right bool) {
	ulps = answers[0].errorOf(got)
	for _, a := range answers {
		if a.Holds(got) && (!right || a.errorOf(got) < ulps) {
			ulps, right = a.errorOf(got), true
		}
	}
	return ulps, right
}

func miss[T Number](a Answer, ulps float64) string {
	if a.Bound == 0 || ulps == 0 {
		return fmt.Sprintf("want %v", T(a.Nearest))
	}
	return fmt.Sprintf("want %v: off by %.4g ULP, and the bound is %g", T(a.Nearest), ulps, a.Bound)
}
