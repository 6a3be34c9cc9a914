package mrigridding

import (
	"fmt"
	"math"
	"slices"
)

// Parboil's rational approximation of the Bessel function I₀, in x², constant terms first.
// The true I₀ differs from it by over 1%.
var (
	besselNumerator = []float32{
		1.44048298227235e9, 3.56644482244025e8, 2.16415572361227e7, 5.71661130563785e5, 8.30792541809429e3,
		7.54337328948189e1, 4.63076284721e-1, 2.02591084143397e-3, 6.54858370096785e-6, 1.60224679395361e-8,
		3.0093112711296e-11, 4.35125971262668e-14, 4.794402575483e-17, 3.80715242345326e-20, 2.10580722890567e-23,
	}
	besselDenominator = []float32{1.44048298227235e9, -3.47626332405882e6, 3.07646912682801e3, -1}
)

// weights returns the window's weight for each squared distance that it reaches. Samples sit on
// cells, so those distances are 0, 1, 2, …
//
// The format defines the window in float32, rounding by rounding, and its table magnifies any
// departure from that. So each product is rounded explicitly, which stops the compiler fusing it.
func (h header) weights() ([]float32, error) {
	radiusSquared := float32(h.width / 2 * (h.width / 2))
	shape := float64(4 * h.width * h.width / (h.oversampling * h.oversampling))
	offset := float64(h.oversampling) - 0.5
	beta := float32(math.Pi * math.Sqrt(float64(shape*offset*offset)-0.8))
	window := func(v float32) float32 {
		x := float32(float64(beta) * math.Sqrt(1-float64(v/radiusSquared)))
		return horner(besselNumerator, x*x) / horner(besselDenominator, x*x)
	}

	var weights []float32
	for v := float32(0); v < radiusSquared || v == 0; v++ {
		weight := window(v)
		if h.useTable {
			weight = interpolate(window, v, radiusSquared, h.width)
		}
		if math.IsNaN(float64(weight)) || math.IsInf(float64(weight), 0) {
			return nil, fmt.Errorf("a width of %v with an oversampling of %v gives a window that is not finite", h.width, h.oversampling)
		}
		weights = append(weights, weight)
	}
	return weights, nil
}

func horner(coefficients []float32, x float32) float32 {
	var sum float32
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = float32(sum*x) + coefficients[i]
	}
	return sum
}

// interpolate reads Parboil's lookup table. It divides by the step where linear interpolation
// would multiply, as Parboil does.
func interpolate(window func(float32) float32, v, radiusSquared, width float32) float32 {
	const entriesPerWidth = 10000
	length := float32(math.Floor(float64(entriesPerWidth * width)))
	entry := func(j float32) float32 { return window(j / length * radiusSquared) }
	step, u := 1/radiusSquared, float32(v*length)
	j := min(float32(math.Floor(float64(u*step))), length-1)
	return entry(j) + (u-j/step)*(entry(j+1)-entry(j))/step
}

// reach returns how many cells the window extends along an axis.
func reach(weights []float32) int { return int(math.Sqrt(float64(len(weights) - 1))) }

// heaviestOf returns the largest magnitude among the weights, or 1 if that is more: a variant may
// add terms up before it weighs them.
func heaviestOf(weights []float32) float64 {
	return float64(max(slices.Max(weights), -slices.Min(weights), 1))
}
