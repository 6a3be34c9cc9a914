// Package wide computes elementary functions far more precisely than a float64 can, as the reference for functions
// on doubles. It is double-double arithmetic with an exponent of its own, so nothing overflows or underflows.
// A function's relative error is below 2⁻⁸⁰, unless its comment says otherwise.
package wide

import "math"

// A Real is a finite number with about 104 significant bits. The zero value is 0, which has no sign.
type Real struct {
	// The number is (hi + lo)·2^exp. |hi| lies in [0.5, 1), and lo is at most half a ULP of hi.
	hi, lo float64
	exp    int
}

// farExponent lies so far outside a float64's range that 2^farExponent can stand in for infinity.
const farExponent = 1 << 20

var one, two = Of(1), Of(2)

// Of converts x, which must not be NaN. An infinity becomes a number far beyond any float64, so functions with a
// limit at infinity give that limit.
func Of(x float64) Real {
	if math.IsInf(x, 0) {
		return Real{hi: math.Copysign(0.5, x), exp: farExponent}
	}
	return normalised(x, 0, 0)
}

func normalised(hi, lo float64, exp int) Real {
	hi, lo = twoSum(hi, lo)
	if hi == 0 {
		return Real{}
	}
	fraction, shift := math.Frexp(hi)
	return Real{fraction, math.Ldexp(lo, -shift), exp + shift}
}

// twoSum returns the rounded sum and its exact error.
func twoSum(a, b float64) (sum, rest float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

// Float64 returns x to within a ULP. It underflows to a zero with x's sign, and overflows to an infinity.
func (x Real) Float64() float64 { return math.Ldexp(x.hi, x.exp) }

// Negative reports whether x is below 0.
func (x Real) Negative() bool { return x.hi < 0 }

// IsZero reports whether x is 0.
func (x Real) IsZero() bool { return x.hi == 0 }

// Exponent returns the e for which 2^(e−1) < |x| ≤ 2^e. For 0 it is far below that of any float64.
func (x Real) Exponent() int {
	if x = x.Abs(); x.IsZero() {
		return -farExponent
	} else if x.hi == 0.5 && x.lo <= 0 {
		return x.exp - 1
	}
	return x.exp
}

// Floor returns the largest whole number that is at most x, for |x| up to 2⁵³.
func (x Real) Floor() float64 {
	// The smallest exponent keeps a tiny negative number from becoming 0.
	exp := max(x.exp, -1)
	hi := math.Ldexp(x.hi, exp)
	if whole := math.Floor(hi); whole != hi || x.lo >= 0 {
		return whole
	}
	return hi - 1
}

// Scale returns x·2^n.
func (x Real) Scale(n int) Real { return Real{x.hi, x.lo, x.exp + n} }

// Neg returns −x.
func (x Real) Neg() Real { return Real{-x.hi, -x.lo, x.exp} }

// Abs returns |x|.
func (x Real) Abs() Real { return x.negatedIf(x.Negative()) }

func (x Real) negatedIf(negate bool) Real {
	if negate {
		return x.Neg()
	}
	return x
}

// Add returns x + y. The sum of two float64 is exact, unless their exponents are over 1000 apart.
func (x Real) Add(y Real) Real {
	if x.IsZero() || !y.IsZero() && y.exp > x.exp {
		x, y = y, x
	}
	if y.IsZero() {
		return x
	}
	scale := math.Ldexp(1, y.exp-x.exp)
	hi, hiRest := twoSum(x.hi, float64(y.hi*scale))
	lo, loRest := twoSum(x.lo, float64(y.lo*scale))
	hi, lo = twoSum(hi, hiRest+lo)
	return normalised(hi, lo+loRest, x.exp)
}

// Sub returns x − y.
func (x Real) Sub(y Real) Real { return x.Add(y.Neg()) }

// Mul returns x·y. The product of two float64 is exact.
func (x Real) Mul(y Real) Real {
	// The conversions keep the compiler from fusing a product into a sum.
	hi := float64(x.hi * y.hi)
	return normalised(hi, math.FMA(x.hi, y.hi, -hi)+(float64(x.hi*y.lo)+float64(x.lo*y.hi)), x.exp+y.exp)
}

// Div returns x/y, for a y that is not 0.
func (x Real) Div(y Real) Real {
	hi := x.hi / y.hi
	return normalised(hi, (math.FMA(-hi, y.hi, x.hi)+x.lo-float64(hi*y.lo))/y.hi, x.exp-y.exp)
}

// Sqrt returns the square root of an x that is not negative.
func Sqrt(x Real) Real {
	if x.IsZero() {
		return x
	}
	if x.exp%2 != 0 {
		x = Real{2 * x.hi, 2 * x.lo, x.exp - 1}
	}
	hi := math.Sqrt(x.hi)
	return normalised(hi, (math.FMA(-hi, hi, x.hi)+x.lo)/(2*hi), x.exp/2)
}

// series adds up first and the terms that next gives for k = 1, 2, …, until one no longer counts.
func series(first Real, next func(k float64, previous Real) Real) Real {
	const bits = 106
	sum := first
	for k, term := 1.0, first; !term.IsZero() && term.exp > sum.exp-bits; k++ {
		term = next(k, term)
		sum = sum.Add(term)
	}
	return sum
}

// oddSeries returns x + x·step/3 + x·step²/5 + …, which is atanh x for a step of x², and atan x for −x².
func oddSeries(x, step Real) Real {
	power := x
	return series(x, func(k float64, _ Real) Real {
		power = power.Mul(step)
		return power.Div(Of(2*k + 1))
	})
}
