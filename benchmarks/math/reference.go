package math

import (
	"math"

	"clsuite/harness/kit/wide"
)

// The arguments of one call. An integer argument is in y.
type arguments struct{ x, y, z float64 }

// named returns the argument that comes from the input buffer of this name.
func (a arguments) named(operand rune) float64 {
	switch operand {
	case 'x':
		return a.x
	case 'z':
		return a.z
	}
	return a.y
}

func (a arguments) with(operand rune, x float64) arguments {
	switch operand {
	case 'x':
		a.x = x
	case 'z':
		a.z = x
	default:
		a.y = x
	}
	return a
}

// A value is what a function gives in exact arithmetic.
type value struct {
	kind    valueKind
	precise wide.Real
	// double is the result if that is prescribed, and its correct rounding to a double if the kind is ieee.
	double float64
}

type valueKind int

const (
	// inexact results may be off by the function's bound.
	inexact valueKind = iota
	// ieee is inexact for the few operations whose result can lie too near a tie for a wide.Real to round it.
	ieee
	// prescribed results allow no error, not even in the sign of a zero. They are those of functions that do not
	// round, and the edge cases in C99's section F.9 and in OpenCL C's "Edge Case Behavior".
	prescribed
	unspecified
)

func about(x wide.Real) value { return value{precise: x} }

func exactly(x float64) value {
	if !isFinite(x) {
		return value{kind: prescribed, double: x}
	}
	return value{prescribed, wide.Of(x), x}
}

var nan = exactly(math.NaN())

// A reference gives one result of a function.
type reference func(a arguments, r rules) value

func isEdge(x float64) bool { return x == 0 || !isFinite(x) }

func isWhole(x float64) bool { return x == math.Trunc(x) }

func isOdd(x float64) bool { return math.Abs(math.Mod(x, 2)) == 1 }

// withEdges makes the reference of a function of one argument. c99 is Go's version of it, which gives the domain and
// the edge cases: its whole or infinite results at zero, at infinity and at ±1.
func withEdges(c99 func(float64) float64, precise func(wide.Real) wide.Real) reference {
	return func(a arguments, _ rules) value {
		edge := c99(a.x)
		if math.IsNaN(edge) || isEdge(a.x) && isWhole(edge) || math.Abs(a.x) == 1 && isEdge(edge) {
			return exactly(edge)
		}
		return about(precise(wide.Of(a.x)))
	}
}

// over divides a function by a constant.
func over(precise func(wide.Real) wide.Real, divisor wide.Real) func(wide.Real) wide.Real {
	return func(x wide.Real) wide.Real { return precise(x).Div(divisor) }
}

func ofRadians(c99 func(float64) float64, precise func(wide.Angle) wide.Real) reference {
	return withEdges(c99, func(x wide.Real) wide.Real { return precise(wide.Radians(x.Float64())) })
}

var (
	sin   = ofRadians(math.Sin, wide.Angle.Sin)
	cos   = ofRadians(math.Cos, wide.Angle.Cos)
	tan   = ofRadians(math.Tan, wide.Angle.Tan)
	exp   = withEdges(math.Exp, wide.Exp)
	exp2  = withEdges(math.Exp2, func(x wide.Real) wide.Real { return wide.Exp(x.Mul(wide.Ln2)) })
	log   = withEdges(math.Log, wide.Log)
	log2  = withEdges(math.Log, over(wide.Log, wide.Ln2))
	log10 = withEdges(math.Log, over(wide.Log, wide.Ln10))
)

func sinpi(a arguments, _ rules) value {
	switch {
	case !isFinite(a.x):
		return nan
	case isWhole(a.x):
		return exactly(math.Copysign(0, a.x))
	}
	return about(wide.HalfTurns(a.x).Sin())
}

func cospi(a arguments, _ rules) value {
	switch {
	case !isFinite(a.x):
		return nan
	case a.x == 0:
		return exactly(1)
	case isOdd(2 * a.x):
		return exactly(0)
	}
	return about(wide.HalfTurns(a.x).Cos())
}

func tanpi(a arguments, _ rules) value {
	sign := 1.0
	if isOdd(math.Floor(a.x)) {
		sign = -1
	}
	switch {
	case !isFinite(a.x):
		return nan
	case isWhole(a.x):
		return exactly(math.Copysign(0, sign*a.x))
	case isOdd(2 * a.x):
		return exactly(sign * infinity)
	}
	return about(wide.HalfTurns(a.x).Tan())
}

func atanpi(a arguments, r rules) value { return atan2pi(arguments{x: a.x, y: 1}, r) }

// atan2pi's first argument is the height, as in C.
func atan2pi(a arguments, _ rules) value {
	if isEdge(a.x) || isEdge(a.y) {
		// The angle is a multiple of π/4, and Go's has the right one.
		return exactly(math.Round(math.Atan2(a.x, a.y)/math.Pi*4) / 4)
	}
	return about(wide.Atan2(wide.Of(a.x), wide.Of(a.y)).Div(wide.Pi))
}

// atan2 allows its bound at the edge cases that are multiples of π, since no number is exactly that.
func atan2(a arguments, r rules) value {
	halfTurns := atan2pi(a, r)
	if halfTurns.kind == prescribed && isEdge(halfTurns.double) {
		return halfTurns
	}
	return about(halfTurns.precise.Mul(wide.Pi))
}

func exp10(a arguments, _ rules) value {
	if !isFinite(a.x) {
		return exactly(math.Exp(a.x))
	}
	return about(wide.Exp(wide.Of(a.x).Mul(wide.Ln10)))
}

func pow(a arguments, _ rules) value {
	switch {
	case isEdge(a.x) || isEdge(a.y) || a.x == 1:
		return exactly(math.Pow(a.x, a.y))
	case a.x < 0 && !isWhole(a.y):
		return nan
	}
	return withSign(wide.Pow(wide.Of(math.Abs(a.x)), wide.Of(a.y)), a.x < 0 && isOdd(a.y))
}

func withSign(size wide.Real, negative bool) value {
	if negative {
		return about(size.Neg())
	}
	return about(size)
}

// pown, unlike pow, has no rule for a base of 1.
func pown(a arguments, r rules) value {
	if a.x == 1 && a.y != 0 {
		return about(wide.Of(1))
	}
	return pow(a, r)
}

func powr(a arguments, r rules) value {
	if a.x < 0 || math.IsNaN(a.x) || math.IsNaN(a.y) || isEdge(a.x) && a.y == 0 || a.x == 1 && !isFinite(a.y) {
		return nan
	}
	return pow(arguments{x: math.Abs(a.x), y: a.y}, r)
}

func rootn(a arguments, _ rules) value {
	switch {
	case a.y == 0 || a.x < 0 && !isOdd(a.y):
		return nan
	case isEdge(a.x):
		return exactly(math.Pow(a.x, a.y))
	}
	return withSign(wide.Exp(wide.Log(wide.Of(math.Abs(a.x))).Div(wide.Of(a.y))), a.x < 0)
}

func cbrt(a arguments, r rules) value { return rootn(arguments{x: a.x, y: 3}, r) }

func sqrt(a arguments, _ rules) value {
	if isEdge(a.x) || a.x < 0 {
		return exactly(math.Sqrt(a.x))
	}
	return value{ieee, wide.Sqrt(wide.Of(a.x)), math.Sqrt(a.x)}
}

func rsqrt(a arguments, _ rules) value {
	if isEdge(a.x) || a.x < 0 {
		return exactly(1 / math.Sqrt(a.x))
	}
	return about(wide.Of(1).Div(wide.Sqrt(wide.Of(a.x))))
}

func hypot(a arguments, _ rules) value {
	if isEdge(a.x) || isEdge(a.y) {
		return exactly(math.Hypot(a.x, a.y))
	}
	x, y := wide.Of(a.x), wide.Of(a.y)
	return about(wide.Sqrt(x.Mul(x).Add(y.Mul(y))))
}

func divide(a arguments, _ rules) value {
	if isEdge(a.x) || isEdge(a.y) {
		return exactly(a.x / a.y)
	}
	return value{ieee, wide.Of(a.x).Div(wide.Of(a.y)), a.x / a.y}
}

func recip(a arguments, r rules) value { return divide(arguments{x: 1, y: a.x}, r) }

func erfc(a arguments, _ rules) value {
	if !isFinite(a.x) {
		return exactly(math.Erfc(a.x))
	}
	return about(wide.Erfc(wide.Of(a.x)))
}

func isPoleOfGamma(x float64) bool { return x <= 0 && isWhole(x) }

func tgamma(a arguments, _ rules) value {
	if !isFinite(a.x) || isPoleOfGamma(a.x) {
		return exactly(math.Gamma(a.x))
	}
	return about(wide.Gamma(a.x))
}

func lgamma(a arguments, _ rules) value {
	switch {
	case math.IsNaN(a.x):
		return nan
	case math.IsInf(a.x, 0) || isPoleOfGamma(a.x):
		return exactly(infinity)
	case a.x == 1 || a.x == 2:
		return exactly(0)
	}
	return about(wide.LogGamma(a.x))
}

func signOfGamma(a arguments, _ rules) value {
	switch {
	case !isFinite(a.x):
		return value{kind: unspecified}
	case isPoleOfGamma(a.x):
		return exactly(0)
	case a.x < 0 && isOdd(math.Floor(a.x)):
		return exactly(-1)
	}
	return exactly(1)
}
