package wide

import (
	"math"
	"math/big"
	"sync"
)

// Pi is π.
var Pi = smallAtan(one).Scale(2)

// An Angle is a number of quarter turns, and the rest in radians, which is at most π/4 either way.
type Angle struct {
	quarters int
	rest     Real
}

// reductionBits covers the largest float64, the 61 bits that cancel at worst, and a Real.
const reductionBits = 1280

// quartersPerRadian is 2/π, from the iteration of Gauss and Legendre.
var quartersPerRadian = sync.OnceValue(func() *big.Float {
	of := func(x float64) *big.Float { return new(big.Float).SetPrec(reductionBits + 64).SetFloat64(x) }
	a, b, t := of(1), of(0).Sqrt(of(0.5)), of(0.25)
	for step := range 11 {
		mean := of(0).Add(a, b)
		mean.SetMantExp(mean, -1)
		b.Sqrt(b.Mul(a, b))
		a.Sub(a, mean).Mul(a, a)
		t.Sub(t, a.SetMantExp(a, step))
		a = mean
	}
	// π is a²/t.
	return t.Quo(t.Add(t, t), a.Mul(a, a))
})

// Radians returns the angle of a finite x, which may be as large as a float64 can be.
func Radians(x float64) Angle {
	if math.Abs(x) <= math.Pi/4 {
		return Angle{rest: Of(x)}
	}
	quarters := new(big.Float).SetPrec(reductionBits).Mul(big.NewFloat(x), quartersPerRadian())
	whole, _ := new(big.Float).Add(quarters, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	quarters.Sub(quarters, new(big.Float).SetInt(whole))
	hi, _ := quarters.Float64()
	lo, _ := quarters.Sub(quarters, big.NewFloat(hi)).Float64()
	return Angle{int(whole.Bit(0) + 2*whole.Bit(1)), normalised(hi, lo, -1).Mul(Pi)}
}

// HalfTurns returns the angle of π·x radians, for a finite x.
func HalfTurns(x float64) Angle {
	x -= 2 * math.Trunc(x/2)
	quarters := math.Round(2 * x)
	return Angle{int(quarters) & 3, Of(x - quarters/2).Mul(Pi)}
}

// Sin returns the sine.
func (a Angle) Sin() Real {
	first, power := a.rest, 1.0
	if a.quarters%2 == 1 {
		first, power = one, 0
	}
	step := a.rest.Mul(a.rest).Neg()
	return series(first, func(k float64, previous Real) Real {
		return previous.Mul(step).Div(Of((2*k + power - 1) * (2*k + power)))
	}).negatedIf(a.quarters&2 != 0)
}

// Cos returns the cosine.
func (a Angle) Cos() Real { return Angle{a.quarters + 1, a.rest}.Sin() }

// Tan returns the tangent of an angle whose cosine is not 0.
func (a Angle) Tan() Real { return a.Sin().Div(a.Cos()) }

// Atan2 returns the direction of a point other than the origin, from −π to π.
func Atan2(y, x Real) Real {
	var angle Real
	if y.Abs().Sub(x.Abs()).Negative() {
		angle = smallAtan(y.Div(x).Abs())
	} else {
		angle = Pi.Scale(-1).Sub(smallAtan(x.Div(y).Abs()))
	}
	if x.Negative() {
		angle = Pi.Sub(angle)
	}
	return angle.negatedIf(y.Negative())
}

// smallAtan takes an x of at most 1, and halves the angle twice, so that the series converges quickly.
func smallAtan(x Real) Real {
	const halvings = 2
	for range halvings {
		x = x.Div(one.Add(Sqrt(one.Add(x.Mul(x)))))
	}
	return oddSeries(x, x.Mul(x).Neg()).Scale(halvings)
}

// Atan returns the arc tangent.
func Atan(x Real) Real { return Atan2(x, one) }

// Asin returns the arc sine, for |x| up to 1.
func Asin(x Real) Real { return Atan2(x, otherLeg(x)) }

// Acos returns the arc cosine, for |x| up to 1.
func Acos(x Real) Real { return Atan2(otherLeg(x), x) }

func otherLeg(x Real) Real { return Sqrt(one.Sub(x).Mul(one.Add(x))) }
