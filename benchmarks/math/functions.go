package math

import (
	"math"
	"strings"

	"clsuite/harness/kit/wide"
)

// A function is one of OpenCL C's built-in functions, or the operator in x/y or 1/x.
type function struct {
	// operands names the input buffers. All hold numbers of the case's type, but k, which holds integers.
	operands string
	bounds   bounds
	// typical holds the ranges of the arguments that are timed. z has x's.
	typical typical
	outputs []output
}

type typical struct{ x, y span }

// An output is one result of a function. The buffer called integer holds integers.
type output struct {
	buffer    string
	reference reference
	also      alternative
}

// bounds are the specification's, in ULP. 0 means exact or correctly rounded. The embedded profile has one bound
// for float and double.
type bounds struct{ float, embedded, double, half, embeddedHalf float64 }

// The specification's bound for half_ functions, and the project's own where the specification has none.
const (
	halfPrefixBound = 8192
	nativeBound     = 32768
)

var looseBounds = bounds{8192, 8192, 8192, 64, 64}

var (
	angles    = typical{x: span{-math.Pi, math.Pi}}
	unit      = typical{x: span{-1, 1}}
	moderate  = typical{span{-8, 8}, span{-8, 8}}
	positive  = typical{span{0.0625, 100}, span{0.0625, 100}}
	powers    = typical{span{0.25, 4}, span{-7, 7}}
	quotients = typical{span{-100, 100}, span{0.5, 4}}
	// firstBranch stays clear of the tangent's poles.
	firstBranch = typical{x: span{-1.4, 1.4}}
)

func result(of reference) []output { return []output{{buffer: "result", reference: of}} }

func resultOr(of reference, also alternative) []output { return []output{{"result", of, also}} }

func and(first []output, buffer string, of reference) []output {
	return append(first, output{buffer: buffer, reference: of})
}

func errorless(operands string, t typical, outputs []output) function {
	return function{operands, bounds{}, t, outputs}
}

var functions = withApproximations(map[string]function{
	"sin":    {"x", bounds{4, 4, 4, 2, 2}, angles, result(sin)},
	"cos":    {"x", bounds{4, 4, 4, 2, 2}, angles, result(cos)},
	"sincos": {"x", bounds{4, 4, 4, 2, 2}, angles, and(result(sin), "second", cos)},
	"tan":    {"x", bounds{5, 5, 5, 2.5, 3}, firstBranch, result(tan)},
	"sinpi":  {"x", bounds{4, 4, 4, 2, 2}, unit, result(sinpi)},
	"cospi":  {"x", bounds{4, 4, 4, 2, 2}, unit, result(cospi)},
	"tanpi":  {"x", bounds{6, 6, 6, 2, 3}, unit, result(tanpi)},

	"asin":    {"x", bounds{4, 4, 4, 2, 3}, unit, result(withEdges(math.Asin, wide.Asin))},
	"acos":    {"x", bounds{4, 4, 4, 2, 3}, unit, result(withEdges(math.Acos, wide.Acos))},
	"atan":    {"x", bounds{5, 5, 5, 2, 3}, moderate, result(withEdges(math.Atan, wide.Atan))},
	"atan2":   {"xy", bounds{6, 6, 6, 2, 3}, moderate, result(atan2)},
	"asinpi":  {"x", bounds{5, 5, 5, 2, 3}, unit, result(withEdges(math.Asin, over(wide.Asin, wide.Pi)))},
	"acospi":  {"x", bounds{5, 5, 5, 2, 3}, unit, result(withEdges(math.Acos, over(wide.Acos, wide.Pi)))},
	"atanpi":  {"x", bounds{5, 5, 5, 2, 3}, moderate, result(atanpi)},
	"atan2pi": {"xy", bounds{6, 6, 6, 2, 3}, moderate, result(atan2pi)},

	"sinh":  {"x", bounds{4, 4, 4, 2, 3}, moderate, result(withEdges(math.Sinh, wide.Sinh))},
	"cosh":  {"x", bounds{4, 4, 4, 2, 3}, moderate, result(withEdges(math.Cosh, wide.Cosh))},
	"tanh":  {"x", bounds{5, 5, 5, 2, 3}, angles, result(withEdges(math.Tanh, wide.Tanh))},
	"asinh": {"x", bounds{4, 4, 4, 2, 3}, moderate, result(withEdges(math.Asinh, wide.Asinh))},
	"acosh": {"x", bounds{4, 4, 4, 2, 3}, typical{x: span{1, 100}}, result(withEdges(math.Acosh, wide.Acosh))},
	"atanh": {"x", bounds{5, 5, 5, 2, 3}, unit, result(withEdges(math.Atanh, wide.Atanh))},

	"exp":   {"x", bounds{3, 4, 3, 2, 3}, moderate, result(exp)},
	"exp2":  {"x", bounds{3, 4, 3, 2, 3}, moderate, result(exp2)},
	"exp10": {"x", bounds{3, 4, 3, 2, 3}, angles, result(exp10)},
	"expm1": {"x", bounds{3, 4, 3, 2, 3}, moderate, result(withEdges(math.Expm1, wide.Expm1))},
	"log":   {"x", bounds{3, 4, 3, 2, 3}, positive, result(log)},
	"log2":  {"x", bounds{3, 4, 3, 2, 3}, positive, result(log2)},
	"log10": {"x", bounds{3, 4, 3, 2, 3}, positive, result(log10)},
	"log1p": {"x", bounds{2, 4, 2, 2, 3}, unit, result(withEdges(math.Log1p, wide.Log1p))},

	"pow":    {"xy", bounds{16, 16, 16, 4, 5}, powers, result(pow)},
	"pown":   {"xk", bounds{16, 16, 16, 4, 5}, powers, result(pown)},
	"powr":   {"xy", bounds{16, 16, 16, 4, 5}, powers, result(powr)},
	"rootn":  {"xk", bounds{16, 16, 16, 4, 5}, typical{positive.x, span{2, 9}}, result(rootn)},
	"cbrt":   {"x", bounds{2, 4, 2, 2, 2}, positive, result(cbrt)},
	"sqrt":   {"x", bounds{3, 4, 0, 1.5, 1.5}, positive, result(sqrt)},
	"rsqrt":  {"x", bounds{2, 4, 2, 1, 1}, positive, result(rsqrt)},
	"hypot":  {"xy", bounds{4, 4, 4, 2, 3}, moderate, result(hypot)},
	"divide": {"xy", bounds{2.5, 3, 0, 1, 1}, positive, result(divide)},
	"recip":  {"x", bounds{2.5, 3, 0, 1, 1}, positive, result(recip)},

	"erf":      {"x", bounds{16, 16, 16, 4, 4}, angles, result(withEdges(math.Erf, wide.Erf))},
	"erfc":     {"x", bounds{16, 16, 16, 4, 4}, angles, result(erfc)},
	"tgamma":   {"x", bounds{16, 16, 16, 4, 4}, typical{x: span{0.125, 8}}, result(tgamma)},
	"lgamma":   {"x", looseBounds, positive, result(lgamma)},
	"lgamma_r": {"x", looseBounds, positive, and(result(lgamma), "integer", signOfGamma)},

	"ceil":      errorless("x", moderate, result(exact(math.Ceil))),
	"floor":     errorless("x", moderate, result(exact(math.Floor))),
	"rint":      errorless("x", moderate, result(exact(math.RoundToEven))),
	"round":     errorless("x", moderate, result(exact(math.Round))),
	"trunc":     errorless("x", moderate, result(exact(math.Trunc))),
	"fract":     errorless("x", moderate, and(resultOr(fract, otherFract), "second", exact(math.Floor))),
	"modf":      errorless("x", moderate, and(result(exact(modf)), "second", exact(math.Trunc))),
	"fabs":      errorless("x", moderate, result(exact(math.Abs))),
	"copysign":  errorless("xy", moderate, result(exact2(math.Copysign))),
	"fmax":      errorless("xy", moderate, resultOr(exact2(fmax), eitherZero)),
	"fmin":      errorless("xy", moderate, resultOr(exact2(fmin), eitherZero)),
	"maxmag":    errorless("xy", moderate, resultOr(exact2(maxmag), eitherZero)),
	"minmag":    errorless("xy", moderate, resultOr(exact2(minmag), eitherZero)),
	"fdim":      errorless("xy", moderate, result(fdim)),
	"fma":       errorless("xyz", moderate, result(fma)),
	"mad":       errorless("xyz", moderate, resultOr(fma, unfused)),
	"fmod":      errorless("xy", quotients, result(exact2(math.Mod))),
	"remainder": errorless("xy", quotients, result(exact2(math.Remainder))),
	"remquo":    errorless("xy", quotients, and(result(exact2(math.Remainder)), "integer", exact2(quotient))),
	"frexp":     errorless("x", positive, and(result(exact(frexpFraction)), "integer", exact(frexpExponent))),
	"ilogb":     errorless("x", positive, []output{{"integer", exact(ilogb), otherIlogb}}),
	"logb":      errorless("x", positive, result(exact(math.Logb))),
	"ldexp":     errorless("xk", moderate, result(ldexp)),
	"nextafter": errorless("xy", moderate, resultOr(nextafter, pastDenormals)),
	"nan":       errorless("x", moderate, result(func(arguments, rules) value { return nan })),
})

// withApproximations adds the half_ and native_ functions, which exist for float only.
func withApproximations(all map[string]function) map[string]function {
	const names = "sin cos tan exp exp2 exp10 log log2 log10 powr sqrt rsqrt divide recip"
	for name := range strings.FieldsSeq(names) {
		for prefix, bound := range map[string]float64{"half_": halfPrefixBound, "native_": nativeBound} {
			f := all[name]
			f.bounds = bounds{float: bound, embedded: bound}
			all[prefix+name] = f
		}
	}
	return all
}
