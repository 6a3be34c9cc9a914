package wide

import "math"

// The natural logarithms of 2 and 10.
var (
	Ln2  = logNearOne(one)
	Ln10 = Log(Of(10))
)

// Exp returns e^x. Far outside a float64's range, it only stays far outside.
func Exp(x Real) Real {
	twos := math.Round(x.Float64() / math.Ln2)
	if math.Abs(twos) > farExponent {
		return one.Scale(int(math.Copysign(farExponent, twos)))
	}
	return one.Add(Expm1(x.Sub(Ln2.Mul(Of(twos))))).Scale(int(twos))
}

// Expm1 returns e^x − 1.
func Expm1(x Real) Real {
	if math.Abs(x.Float64()) > 0.5 {
		return Exp(x).Sub(one)
	}
	return series(x, func(k float64, previous Real) Real { return previous.Mul(x).Div(Of(k + 1)) })
}

// Log returns the natural logarithm of a positive x.
func Log(x Real) Real {
	twos := x.exp
	if x.hi < math.Sqrt2/2 {
		twos--
	}
	return logNearOne(x.Scale(-twos).Sub(one)).Add(Ln2.Mul(Of(float64(twos))))
}

// Log1p returns ln(1 + x), for x above −1.
func Log1p(x Real) Real {
	if math.Abs(x.Float64()) > 0.25 {
		return Log(one.Add(x))
	}
	return logNearOne(x)
}

// logNearOne returns ln(1 + x) as 2·atanh(x / (2 + x)).
func logNearOne(x Real) Real {
	s := x.Div(two.Add(x))
	return oddSeries(s, s.Mul(s)).Scale(1)
}

// Pow returns x^y, for a positive x.
func Pow(x, y Real) Real { return Exp(y.Mul(Log(x))) }

// Sinh returns the hyperbolic sine.
func Sinh(x Real) Real {
	e := Expm1(x.Abs())
	return e.Add(e.Div(e.Add(one))).Scale(-1).negatedIf(x.Negative())
}

// Cosh returns the hyperbolic cosine.
func Cosh(x Real) Real {
	s := Sinh(x.Scale(-1))
	return one.Add(s.Mul(s).Scale(1))
}

// Tanh returns the hyperbolic tangent.
func Tanh(x Real) Real {
	e := Expm1(x.Abs().Scale(1))
	return e.Div(e.Add(two)).negatedIf(x.Negative())
}

// Asinh returns the inverse hyperbolic sine.
func Asinh(x Real) Real {
	square := x.Mul(x)
	return Log1p(x.Abs().Add(square.Div(one.Add(Sqrt(one.Add(square)))))).negatedIf(x.Negative())
}

// Acosh returns the inverse hyperbolic cosine, for x from 1.
func Acosh(x Real) Real {
	t := x.Sub(one)
	return Log1p(t.Add(Sqrt(t.Mul(t.Add(two)))))
}

// Atanh returns the inverse hyperbolic tangent, for |x| below 1.
func Atanh(x Real) Real {
	return Log1p(x.Abs().Scale(1).Div(one.Sub(x.Abs()))).Scale(-1).negatedIf(x.Negative())
}
