package wide

import "math"

// erfSeriesEnd is where the error function's series gives way to its continued fraction.
const erfSeriesEnd = 3

// Erf returns the error function.
func Erf(x Real) Real {
	if math.Abs(x.Float64()) >= erfSeriesEnd {
		return one.Sub(Erfc(x.Abs())).negatedIf(x.Negative())
	}
	step := x.Mul(x).Scale(1)
	sum := series(x, func(k float64, previous Real) Real { return previous.Mul(step).Div(Of(2*k + 1)) })
	return sum.Mul(bell(x)).Scale(1)
}

// Erfc returns 1 − erf x.
func Erfc(x Real) Real {
	near := x.Float64()
	if near < erfSeriesEnd {
		return one.Sub(Erf(x))
	}
	fraction := x
	for k := 30 + math.Floor(700/(near*near)); k > 0; k-- {
		fraction = x.Add(Of(k / 2).Div(fraction))
	}
	return bell(x).Div(fraction)
}

// bell returns e^(−x²)/√π.
func bell(x Real) Real { return Exp(x.Mul(x).Neg()).Div(Sqrt(Pi)) }

// Gamma returns Γ(x), for a finite x that is neither 0 nor a negative whole number.
func Gamma(x float64) Real {
	return Exp(LogGamma(x)).negatedIf(x < 0 && HalfTurns(x).Sin().Negative())
}

// LogGamma returns ln |Γ(x)|, where Gamma is defined. Where that is below 1, the error of 2⁻⁸⁰ is absolute.
func LogGamma(x float64) Real {
	if x > 0 {
		return stirling(Of(x))
	}
	return Log(Pi.Div(HalfTurns(x).Sin().Abs())).Sub(stirling(one.Sub(Of(x))))
}

// bernoulli holds the numerators and denominators of B₂, B₄, …
var bernoulli = [][2]float64{
	{1, 6}, {-1, 30}, {1, 42}, {-1, 30}, {5, 66}, {-691, 2730}, {7, 6}, {-3617, 510}, {43867, 798}, {-174611, 330},
}

var halfLogOfTwoPi = Log(Pi.Scale(1)).Scale(-1)

// stirling returns ln Γ(x) for a positive x, which it first raises to where Stirling's series is precise enough.
func stirling(x Real) Real {
	const start = 30
	product := one
	for ; x.Float64() < start; x = x.Add(one) {
		product = product.Mul(x)
	}
	sum := x.Sub(Of(0.5)).Mul(Log(x)).Sub(x).Add(halfLogOfTwoPi).Sub(Log(product))
	power, square := x, x.Mul(x)
	for i, b := range bernoulli {
		sum = sum.Add(Of(b[0]).Div(Of(b[1] * float64((2*i+2)*(2*i+1))).Mul(power)))
		power = power.Mul(square)
	}
	return sum
}
