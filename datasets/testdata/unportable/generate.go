// Package unportable has the ways in which a generator can come to differ between processors.
package unportable

import "math"

func direct(a, b, c float64) float64 { return c - a*b } // differs

func throughVariable(a, b float32) (sum float32) {
	product := -(a * b) // differs
	sum += product
	return sum
}

func square[T float32 | float64](x T) T { return x * x } // differs

func throughResult(a, b float64) float64 { return square(a) + b }

func plusOne(x float64) float64 { return x + 1 }

func throughArgument(a, b float64) float64 { return plusOne(a * b) } // differs

func throughClosure(a float64) float64 {
	scaled := func(x float64) [1]float64 { return [1]float64{0.1 * x} } // differs
	parts := scaled(a)
	return parts[0] + a
}

func inPlace(a, b float64) float64 {
	a *= b // differs
	return a + b
}

func fraction(a, b float64) (float64, float64) { return math.Modf(a * b) } // differs

func ofComplex(a, b complex128) complex128 { return a * b } // differs

func transcendental(a float64) float64 { return math.Exp(a) } // differs

func portable(a, b float64, i int) float64 {
	return float64(a*b) + 0.5*a + math.Sqrt(a*b) + a*b/3 + float64(3*i+1)
}
