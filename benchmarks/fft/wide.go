package fft

import "math"

// A wide number is the sum of two float64, which has about 30 digits: a "double-double".
type wide struct{ high, low float64 }

var wideHalfPi = wide{math.Pi / 2, 6.123233995736766e-17}

// normalized needs |high| ≥ |low|.
func normalized(high, low float64) wide {
	sum := high + low
	return wide{sum, low - (sum - high)}
}

// plus errs by about 2⁻¹⁰⁴ of the larger operand.
func (a wide) plus(b wide) wide {
	sum := a.high + b.high
	part := sum - a.high
	return normalized(sum, (a.high-(sum-part))+(b.high-part)+a.low+b.low)
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) times(b wide) wide {
	// The conversion keeps the compiler from fusing this product into a later sum.
	product := float64(a.high * b.high)
	return normalized(product, math.FMA(a.high, b.high, -product)+a.high*b.low+a.low*b.high)
}

func (a wide) over(divisor float64) wide {
	quotient := a.high / divisor
	return normalized(quotient, (math.FMA(-quotient, divisor, a.high)+a.low)/divisor)
}

type wideComplex struct{ re, im wide }

func (a wideComplex) times(b wideComplex) wideComplex {
	return wideComplex{a.re.times(b.re).plus(a.im.times(b.im).negated()), a.re.times(b.im).plus(a.im.times(b.re))}
}

type wideArithmetic struct{}

func (wideArithmetic) From(re, im float64) wideComplex {
	return wideComplex{wide{high: re}, wide{high: im}}
}

func (wideArithmetic) Parts(a wideComplex) (re, im float64) { return a.re.high, a.im.high }

// Root sums Taylor's series for what is left of the angle after whole quarter turns.
func (wideArithmetic) Root(k, n int) wideComplex {
	const terms = 12
	quarters := int(math.Round(4 * float64(k) / float64(n)))
	angle := wideHalfPi.times(wide{high: float64(4*k - quarters*n)}).over(float64(n))
	one, minusSquare := wide{high: 1}, angle.times(angle).negated()
	cos, sin := one, one
	for i := float64(2 * terms); i > 0; i -= 2 {
		cos = one.plus(cos.times(minusSquare).over(i * (i - 1)))
		sin = one.plus(sin.times(minusSquare).over(i * (i + 1)))
	}
	w := wideComplex{cos, sin.times(angle).negated()}
	for range quarters {
		w = wideComplex{w.im, w.re.negated()}
	}
	return w
}

func (wideArithmetic) Multiply(a, b []wideComplex) {
	for i := range a {
		a[i] = a[i].times(b[i])
	}
}

func (wideArithmetic) Halve(x []wideComplex, half int, roots []wideComplex) {
	for start := 0; start < len(x); start += 2 * half {
		low, high := x[start:][:len(roots)], x[start+half:][:len(roots)]
		for i, w := range roots {
			a, b := low[i], high[i]
			low[i] = wideComplex{a.re.plus(b.re), a.im.plus(b.im)}
			high[i] = wideComplex{a.re.plus(b.re.negated()), a.im.plus(b.im.negated())}.times(w)
		}
	}
}
