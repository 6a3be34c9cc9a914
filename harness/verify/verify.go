// Package verify compares a kernel's output with a reference: element by element, and by the root mean
// square of the errors.
package verify

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"clsuite/datasets"

	"github.com/x448/float16"
)

// Number is the set of element types that a buffer can have. It includes Float16, from
// github.com/x448/float16, which Exact compares by its bits and Within by its value.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// The largest relative error of one correctly rounded operation, from which tolerances are derived.
const (
	Roundoff32 = 0x1p-24
	Roundoff64 = 0x1p-53
)

// Underflow32 is the smallest normal float32. A device may flush anything smaller to zero.
const Underflow32 = 0x1p-126

// Exact requires got to equal want. Zeros must agree in sign, and a NaN is right only where want
// has one.
func Exact[T Number](got, want []T) Result {
	if len(got) != len(want) {
		return Fail("got %d elements, want %d", len(got), len(want))
	}
	return ExactFunc(got, func(i int) T { return want[i] })
}

// ExactFunc is Exact for a reference that is computed on the way. It calls want from several
// goroutines.
func ExactFunc[T Number](got []T, want func(i int) T) Result {
	exactly := func(i int) (any, float64) { return want(i), 0 }
	return inParallel(len(got), exactly, func(r *Result, start, end int) {
		for i := start; i < end; i++ {
			g, w := got[i], want(i)
			if g == w && (g != 0 || math.Signbit(float64(g)) == math.Signbit(float64(w))) {
				continue
			}
			if math.IsNaN(float64(g)) && math.IsNaN(float64(w)) {
				continue
			}
			r.observe(math.Abs(float64(g) - float64(w)))
			r.Miss(i, func() string { return fmt.Sprintf("got %v, want %v", g, w) })
		}
	})
}

// Within requires |got[i] − value| ≤ allowed, where want(i) gives both. A NaN or an infinity is
// right only where it is the value. It calls want from several goroutines.
func Within[T Number](got []T, want func(i int) (value, allowed float64)) Result {
	if halves, ok := any(got).([]float16.Float16); ok {
		return Within(widen(halves), want)
	}
	return inParallel(len(got), func(i int) (any, float64) { return want(i) }, func(r *Result, start, end int) {
		for i := start; i < end; i++ {
			g := float64(got[i])
			w, allowed := want(i)
			distance := math.Abs(g - w)
			r.observe(distance)
			if allowed <= math.MaxFloat64 {
				r.Allowance += allowed
			}
			if g == w || distance <= min(allowed, math.MaxFloat64) || math.IsNaN(g) && math.IsNaN(w) {
				if distance > r.MaxShare*allowed {
					r.MaxShare = max(r.MaxShare, finite(distance/allowed))
				}
				continue
			}
			r.Miss(i, func() string { return fmt.Sprintf("got %v, want %v ± %.3g", got[i], w, allowed) })
		}
	})
}

// WithinAndStored is Within that also compares got with a dataset's own output, unless stored is
// nil. That output has rounding errors too, so got may be twice as far from it. stored must be
// at least as long as got.
func WithinAndStored[T Number](got, stored []T, want func(i int) (value, allowed float64)) Result {
	result := Within(got, want)
	if stored == nil {
		return result
	}
	return result.And("the dataset's output", Within(got, func(i int) (float64, float64) {
		_, allowed := want(i)
		if half, ok := any(&stored[i]).(*float16.Float16); ok {
			return float64(half.Float32()), 2 * allowed
		}
		return float64(stored[i]), 2 * allowed
	}))
}

// widen is needed because Go converts a Float16 as the integer that holds its bits.
func widen(halves []float16.Float16) []float32 {
	values := make([]float32, len(halves))
	for i, half := range halves {
		values[i] = half.Float32()
	}
	return values
}

func inParallel(n int, want func(i int) (any, float64), compare func(r *Result, start, end int)) Result {
	total := Result{Elements: n, wanted: []Wanted{{n, want}}}
	var lock sync.Mutex
	datasets.Parallel(n, func(start, end int) {
		var part Result
		compare(&part, start, end)
		lock.Lock()
		defer lock.Unlock()
		total.Mismatches += part.Mismatches
		total.Allowance += part.Allowance
		total.MaxError = max(total.MaxError, part.MaxError)
		total.MaxShare = max(total.MaxShare, part.MaxShare)
		total.first = append(total.first, part.first...)
		total.runs = append(total.runs, part.runs...)
	})
	slices.SortFunc(total.first, func(a, b mismatch) int { return a.index - b.index })
	total.first = total.first[:min(len(total.first), mismatchesShown)]
	return total
}
