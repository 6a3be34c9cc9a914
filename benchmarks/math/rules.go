package math

import (
	"math"
	"strings"

	"clsuite/harness"
	"clsuite/harness/kit/wide"
	"clsuite/harness/verify"
)

// The rules say what the specification demands of one function, for a type, a device and the build options.
type rules struct {
	*format
	function
	// called is the function's name.
	called   string
	embedded bool
	// flushes lets denormal arguments and results become zeros of either sign.
	flushes bool
	// finiteOnly allows any result where an argument or the true result is not finite.
	finiteOnly    bool
	unsignedZeros bool
	towardZero    bool
	// relaxed selects the table for unsafe math optimizations, which also drops the edge cases.
	relaxed bool
	// roundedDivide demands a correctly rounded division and square root.
	roundedDivide bool
}

func newRules(called string, f *format, device harness.Device, hasOption func(string) bool) rules {
	support := map[*format]harness.FloatSupport{half: device.Half, single: device.Float, double: device.Double}[f]
	r := rules{format: f, function: functions[called], called: called, embedded: device.Embedded}
	r.relaxed = hasOption("-cl-fast-relaxed-math") || hasOption("-cl-unsafe-math-optimizations")
	r.flushes = r.relaxed || !support.Denormals || hasOption("-cl-denorms-are-zero") || r.isApproximation()
	r.finiteOnly = r.relaxed || !support.InfinitiesAndNaNs || hasOption("-cl-finite-math-only")
	r.unsignedZeros = r.relaxed || hasOption("-cl-no-signed-zeros")
	r.towardZero = !support.RoundToNearest
	r.roundedDivide = f == single && !r.relaxed && hasOption("-cl-fp32-correctly-rounded-divide-sqrt")
	return r
}

// A bound is the error that one call may have.
type bound struct {
	ulps float64
	// absolute counts the error of a result below 1 in the ULP of those just below 1.
	absolute bool
	// formula, if set, holds further right results.
	formula *span
}

// unbounded is for arguments outside the range in which a function is defined.
var unbounded = bound{ulps: infinity}

// tabled returns the bound in the specification's table for the type and the profile.
func (r rules) tabled() float64 {
	switch {
	case r.format == half && r.embedded:
		return r.bounds.embeddedHalf
	case r.format == half:
		return r.bounds.half
	case r.embedded:
		return r.bounds.embedded
	case r.format == double:
		return r.bounds.double
	}
	return r.bounds.float
}

func (r rules) isNative() bool { return strings.HasPrefix(r.called, "native_") }

func (r rules) isApproximation() bool { return r.isNative() || strings.HasPrefix(r.called, "half_") }

func (r rules) boundAt(a arguments) bound {
	if relaxed := relaxedBounds[r.called]; r.relaxed && relaxed != nil {
		return relaxed(a, r)
	}
	// A native_ function's domain is as much the runtime's choice as its error.
	if r.isNative() && (!r.typical.x.holds(a.x) || r.operands == "xy" && !r.typical.y.holds(a.y)) {
		return unbounded
	}
	switch r.called {
	case "divide", "recip", "sqrt":
		if r.roundedDivide {
			return bound{}
		}
	case "half_sin", "half_cos", "half_tan":
		if math.Abs(a.x) > 0x1p16 && isFinite(a.x) {
			return unbounded
		}
	case "native_sin", "native_cos", "native_tan", "native_log", "native_log2", "native_log10":
		return bound{ulps: r.tabled(), absolute: true}
	case "lgamma", "lgamma_r":
		// Without a bound in the specification, an early overflow is no fault.
		nearOverflow := isFinite(a.x) && a.x > 1 && a.x*math.Log(a.x) > r.largest()/2
		return onlyIf(!nearOverflow, bound{ulps: r.tabled(), absolute: true})
	case "mad":
		if r.format != single || r.embedded {
			return r.looseMad(a)
		}
	}
	return bound{ulps: r.tabled()}
}

// looseMad is for the types and the profile in which the specification lets mad return any value. The error may be
// looseBounds in the last place of the larger term.
func (r rules) looseMad(a arguments) bound {
	r.bounds = looseBounds
	larger := max(math.Abs(a.x*a.y), math.Abs(a.z))
	if !(larger < r.largest()/4) {
		return unbounded
	}
	sum, off := math.FMA(a.x, a.y, a.z), math.Ldexp(r.tabled(), r.lastPlace(wide.Of(larger)))+r.smallestNormal()
	return bound{formula: &span{sum - off, sum + off}}
}

var anyAnswer = verify.Answer{Range: verify.Anything}

// answers returns all that an output may hold after a call, with the usual answer first.
func (r rules) answers(out output, called arguments) (all []verify.Answer) {
	for _, a := range r.readings(called) {
		values := []value{out.reference(a, r)}
		if out.also != nil {
			values = append(values, out.also(a, r)...)
		}
		b := r.boundAt(a)
		if b == unbounded || r.finiteOnly && !r.staysFinite(out, a) {
			return append(all, anyAnswer)
		}
		for _, v := range values {
			switch {
			case v.kind == unspecified:
				all = append(all, anyAnswer)
			case out.buffer == "integer":
				all = append(all, verify.Answer{Range: only(v.double), Nearest: v.double})
			default:
				all = r.appendAnswers(all, v, b)
			}
		}
	}
	return all
}

// readings returns the arguments, and then what a device that flushes denormals may take them for.
func (r rules) readings(a arguments) []arguments {
	all := []arguments{a}
	for _, operand := range r.operands {
		if x := a.named(operand); r.flushes && r.isDenormal(x) || r.unsignedZeros && x == 0 {
			for _, reading := range all {
				all = append(all, reading.with(operand, 0), reading.with(operand, negativeZero))
			}
		}
	}
	return all
}

// staysFinite looks at the arguments and, for an integer, at the result that it comes with.
func (r rules) staysFinite(out output, a arguments) bool {
	if !isFinite(a.x) || !isFinite(a.y) || !isFinite(a.z) {
		return false
	}
	return out.buffer != "integer" || isFinite(r.outputs[0].reference(a, r).double)
}

func only(x float64) verify.Range { return verify.Range{Low: x, High: x} }

func (r rules) appendAnswers(all []verify.Answer, v value, b bound) []verify.Answer {
	if v.kind == prescribed && !r.relaxed && !r.isNative() {
		b = bound{formula: b.formula}
	}
	answer := r.within(v, b)
	if r.finiteOnly && !(isFinite(answer.Low) && isFinite(answer.High)) {
		return append(all, anyAnswer)
	}
	all = append(all, answer)
	// What counts is whether some right result is denormal before it is rounded.
	least := min(math.Abs(answer.Low), math.Abs(answer.High), math.Abs(v.precise.Float64()))
	isZero := v.kind == prescribed && v.double == 0
	if isFinite(answer.Nearest) && r.flushes && least < r.smallestNormal() && !isZero || r.unsignedZeros && isZero {
		all = append(all, verify.Answer{Range: zeros})
	}
	return all
}

// within returns the results that lie within a bound of a value.
func (r rules) within(v value, b bound) verify.Answer {
	nearest := v.double
	switch {
	case v.kind == prescribed && !isFinite(nearest):
		return verify.Answer{Range: only(nearest), Nearest: nearest}
	case v.kind == inexact || v.kind == ieee && r.format != double:
		nearest = r.nearest(v.precise)
	}
	place := r.lastPlace(v.precise)
	if b.absolute {
		place = max(place, -r.digits)
	}
	a := verify.Answer{Range: only(nearest), Nearest: nearest, Bound: b.ulps}
	if isFinite(nearest) {
		a.Unit, a.Rest = math.Ldexp(1, place), v.precise.Sub(wide.Of(nearest)).Scale(-place).Float64()
	}
	if b.ulps > 0 {
		// The reference's own error must not fail a result that is off by exactly the bound.
		const slack = 0x1p-24
		off := wide.Of(b.ulps + slack).Scale(place)
		a.Range = a.Join(verify.Range{Low: r.ceil(v.precise.Sub(off)), High: r.floor(v.precise.Add(off))})
	}
	if r.towardZero && v.kind != prescribed {
		a.Range = a.Join(only(math.Copysign(min(r.floor(v.precise.Abs()), r.largest()), nearest)))
	}
	if b.formula != nil {
		a.Range = a.Join(verify.Range{Low: b.formula.low, High: b.formula.high})
	}
	// Only an exact result has a prescribed sign.
	if (b.ulps > 0 || r.unsignedZeros) && a.Low <= 0 && a.High >= 0 {
		a.Range = a.Join(zeros)
	}
	return a
}
