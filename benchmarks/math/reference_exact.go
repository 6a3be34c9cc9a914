package math

// These are the references of the functions that need no rounding, or must round correctly.

import (
	"math"

	"clsuite/harness/kit/wide"
)

func exact(of func(x float64) float64) reference {
	return func(a arguments, _ rules) value { return exactly(of(a.x)) }
}

func exact2(of func(x, y float64) float64) reference {
	return func(a arguments, _ rules) value { return exactly(of(a.x, a.y)) }
}

// An alternative gives the further results that a function may return.
type alternative func(a arguments, r rules) []value

func fmax(x, y float64) float64 {
	if math.IsNaN(x) || x < y {
		return y
	}
	return x
}

func fmin(x, y float64) float64 { return -fmax(-x, -y) }

func maxmag(x, y float64) float64 {
	switch {
	case math.Abs(x) > math.Abs(y):
		return x
	case math.Abs(y) > math.Abs(x):
		return y
	}
	return fmax(x, y)
}

func minmag(x, y float64) float64 {
	switch {
	case math.Abs(x) < math.Abs(y):
		return x
	case math.Abs(y) < math.Abs(x):
		return y
	}
	return fmin(x, y)
}

// eitherZero is for the functions that pick one of two arguments, to which −0 and +0 are equal.
func eitherZero(a arguments, _ rules) []value {
	if a.x == 0 && a.y == 0 {
		return []value{exactly(a.y)}
	}
	return nil
}

func fdim(a arguments, _ rules) value {
	switch {
	case a.x <= a.y:
		return exactly(0)
	case !isFinite(a.x) || !isFinite(a.y):
		return exactly(a.x - a.y)
	}
	return about(wide.Of(a.x).Sub(wide.Of(a.y)))
}

func fma(a arguments, _ rules) value {
	fused := math.FMA(a.x, a.y, a.z)
	if !isFinite(a.x) || !isFinite(a.y) || !isFinite(a.z) {
		return exactly(fused)
	}
	sum := wide.Of(a.x).Mul(wide.Of(a.y)).Add(wide.Of(a.z))
	if sum.IsZero() {
		return exactly(fused)
	}
	return value{ieee, sum, fused}
}

// unfused is mad as a multiplication and an addition.
func unfused(a arguments, r rules) []value {
	product := r.narrow(a.x * a.y)
	values := []value{fma(arguments{product, 1, a.z}, r)}
	if r.flushes && math.Abs(a.x*a.y) < r.smallestNormal() {
		values = append(values, exactly(a.z), fma(arguments{0, 1, a.z}, r))
	}
	if r.finiteOnly && !isFinite(product) {
		values = append(values, value{kind: unspecified})
	}
	return values
}

func fract(a arguments, r rules) value {
	switch {
	case math.IsNaN(a.x):
		return nan
	case isEdge(a.x):
		return exactly(math.Copysign(0, a.x))
	}
	return exactly(min(r.narrow(a.x-math.Floor(a.x)), r.next(1, 0)))
}

// otherFract allows −0 for a negative whole number, as the conformance tests' own reference gives that, and a
// difference that is rounded toward zero on a device that rounds so.
func otherFract(a arguments, r rules) []value {
	switch {
	case !isFinite(a.x) || a.x >= 0:
		return nil
	case isWhole(a.x):
		return []value{exactly(negativeZero)}
	case r.towardZero:
		return []value{exactly(r.floor(wide.Of(a.x).Sub(wide.Of(math.Floor(a.x)))))}
	}
	return nil
}

func modf(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(0, x)
	}
	return math.Copysign(x-math.Trunc(x), x)
}

func frexpFraction(x float64) float64 {
	fraction, _ := math.Frexp(x)
	return fraction
}

func frexpExponent(x float64) float64 {
	_, exponent := math.Frexp(x)
	return float64(exponent)
}

func ilogb(x float64) float64 { return float64(math.Ilogb(x)) }

// otherIlogb has the other values that FP_ILOGB0 and FP_ILOGBNAN may have.
func otherIlogb(a arguments, _ rules) []value {
	switch {
	case a.x == 0:
		return []value{exactly(-math.MaxInt32)}
	case math.IsNaN(a.x):
		return []value{exactly(math.MinInt32)}
	}
	return nil
}

func ldexp(a arguments, _ rules) value {
	if isEdge(a.x) {
		return exactly(a.x)
	}
	return about(wide.Of(a.x).Scale(int(a.y)))
}

func nextafter(a arguments, r rules) value { return exactly(r.next(a.x, a.y)) }

// pastDenormals lets a device without denormals step from zero to the smallest normal number.
func pastDenormals(a arguments, r rules) []value {
	if r.flushes && a.x == 0 && math.Abs(a.y) > 0 {
		return []value{exactly(math.Copysign(r.smallestNormal(), a.y))}
	}
	return nil
}

// quotientModulus keeps the seven bits of remquo's quotient that the specification requires.
const quotientModulus = 128

func quotient(x, y float64) float64 {
	if !isFinite(x) || isEdge(y) {
		return 0
	}
	divisor := math.Abs(y)
	rest := math.Mod(math.Abs(x), quotientModulus*divisor)
	low := int(math.Round(rest/divisor-math.Remainder(rest, divisor)/divisor)) % quotientModulus
	if (x < 0) != (y < 0) {
		low = -low
	}
	return float64(low)
}
