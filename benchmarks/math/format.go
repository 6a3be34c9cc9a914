package math

import (
	"math"

	"clsuite/harness/kit/wide"
	"clsuite/harness/verify"

	"github.com/x448/float16"
)

// A format is one of OpenCL C's floating-point types. Its numbers are held in float64.
type format struct {
	name string
	// digits, minExponent and maxExponent are as C's FLT_MANT_DIG, FLT_MIN_EXP and FLT_MAX_EXP.
	bits, digits, minExponent, maxExponent int
	// nearAxis is the number that lies closest to a multiple of π/2, and so is the hardest to reduce.
	nearAxis float64
	fromBits func(uint64) float64
	toBits   func(float64) uint64
}

var (
	half = &format{"half", 16, 11, -13, 16, 177.5,
		func(bits uint64) float64 { return float64(float16.Frombits(uint16(bits)).Float32()) },
		func(x float64) uint64 { return uint64(float16.Fromfloat32(float32(x)).Bits()) }}
	single = &format{"float", 32, 24, -125, 128, 16367173 * 0x1p72,
		func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) },
		func(x float64) uint64 { return uint64(math.Float32bits(float32(x))) }}
	double = &format{"double", 64, 53, -1021, 1024, 6381956970095103 * 0x1p797, math.Float64frombits, math.Float64bits}
)

var (
	infinity     = math.Inf(1)
	negativeZero = math.Copysign(0, -1)
	zeros        = verify.Range{Low: negativeZero, High: 0}
)

func isFinite(x float64) bool { return math.Abs(x) < infinity }

func (f *format) largest() float64 {
	return math.Ldexp(1-math.Ldexp(1, -f.digits), f.maxExponent)
}

func (f *format) smallestNormal() float64 { return math.Ldexp(0.5, f.minExponent) }

func (f *format) smallest() float64 { return math.Ldexp(1, f.minExponent-f.digits) }

func (f *format) isDenormal(x float64) bool { return x != 0 && math.Abs(x) < f.smallestNormal() }

// lastPlace returns the exponent of x's ULP. At a power of two that is the smaller of the two gaps, as the
// specification defines it.
func (f *format) lastPlace(x wide.Real) int {
	return min(max(x.Exponent(), f.minExponent), f.maxExponent) - f.digits
}

// floor rounds down. As in the specification's rule for overflow, infinity takes the place of the number that
// would follow the largest, and of all beyond.
func (f *format) floor(x wide.Real) float64 {
	return f.rounded(x, wide.Real.Floor)
}

func (f *format) ceil(x wide.Real) float64 { return -f.floor(x.Neg()) }

// nearest rounds ties to even.
func (f *format) nearest(x wide.Real) float64 {
	return f.rounded(x, func(ulps wide.Real) float64 {
		below := ulps.Floor()
		pastHalf := ulps.Sub(wide.Of(below)).Sub(wide.Of(0.5))
		if pastHalf.Negative() || pastHalf.IsZero() && int64(below)%2 == 0 {
			return below
		}
		return below + 1
	})
}

func (f *format) rounded(x wide.Real, toWhole func(ulps wide.Real) float64) float64 {
	size, place := infinity, f.lastPlace(x)
	if x.Exponent() <= f.maxExponent {
		size = math.Abs(math.Ldexp(toWhole(x.Scale(-place)), place))
	}
	if size > f.largest() {
		size = infinity
	}
	return math.Copysign(size, x.Float64())
}

// narrow is nearest for any float64.
func (f *format) narrow(x float64) float64 {
	if x == 0 || !isFinite(x) {
		return x
	}
	return f.nearest(wide.Of(x))
}

// next returns the neighbour of x in the direction of y.
func (f *format) next(x, y float64) float64 {
	switch {
	case x == y:
		return y
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case math.IsInf(x, 0):
		return math.Copysign(f.largest(), x)
	case y < x:
		return -f.next(-x, -y)
	}
	return f.ceil(wide.Of(x).Add(wide.Of(0.25).Scale(f.lastPlace(wide.Of(x)))))
}
