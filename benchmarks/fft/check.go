package fft

import (
	"math"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/verify"
)

// deviationsAllowed is exceeded by chance in one of 10¹⁵ elements.
const deviationsAllowed = 8

// levels counts the steps of radix 2 that lie between an input and an output, and one more for the reference's own
// rounding. Bluestein's method takes three transforms of up to 4n points, the filter's among them, and three products.
func levels(s shape) float64 {
	total := 1.0
	for _, n := range s.extents {
		if smooth(n, 7) {
			total += math.Log2(float64(n))
		} else {
			total += 3*math.Log2(float64(4*n)) + 3
		}
	}
	return total
}

// check bounds the errors by their standard deviation. A level rounds a value four times: in the sum, the twiddle
// factor, the products and their sum. Each rounding has a variance of at most u²/3 of the value's square. Every level
// is unitary but for a scale, so the variances add up, and spread evenly over a transform's outputs.
func check[T matrix.Real](s shape, x []T) func(got []T) verify.Result {
	parts := 2 * s.length()
	var want, deviations []float64
	prepare := sync.OnceFunc(func() {
		want, deviations = reference(s, x), make([]float64, s.batch)
		relative := matrix.Roundoff[T]() * math.Sqrt(4*levels(s)/3)
		datasets.Fill(deviations, func(transform int) float64 {
			var squares float64
			for _, part := range x[transform*parts:][:parts] {
				squares += float64(part) * float64(part)
			}
			// By Parseval's theorem, an output's real or imaginary part has half of this as its mean square.
			return relative * math.Sqrt(squares/2)
		})
	})
	each := func(got []T) verify.Result {
		prepare()
		return verify.Within(got, func(i int) (float64, float64) { return want[i], deviationsAllowed * deviations[i/parts] })
	}
	return verify.WithRMS(each, func(i int) (float64, float64) { return want[i], deviations[i/parts] })
}
