package math

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness/kit/wide"
)

// A generator draws the arguments of one function.
type generator struct {
	*format
	function
	seed datasets.Seed
}

// The hard calls take turns among these kinds.
const (
	wholeRange = iota
	typicalRange
	moderateSize
	nearLandmark
	kinds
)

// hard returns calls that look for errors: all combinations of special values, and then random ones of each kind.
func (g generator) hard(count int) []arguments {
	calls := make([]arguments, count)
	random := calls[copy(calls, g.specialCalls()):]
	strata := uint64(len(random)/kinds + 1)
	datasets.Fill(random, func(i int) arguments {
		if i%kinds == typicalRange {
			return g.typicalCall(-1 - i)
		}
		draw := datasets.Seed(g.seed.Bits(-1 - i))
		x := g.number(i%kinds, datasets.Seed(draw.Bits(0)))
		if i%kinds == wholeRange {
			// One from each of equal parts of the bit patterns reaches every exponent, and with enough calls every half.
			part := math.MaxUint64 / strata
			x = g.withBits(uint64(i/kinds)*part + draw.Bits(1)%part)
		}
		y := g.partner(x, datasets.Seed(draw.Bits(2)))
		z := g.partner(float64(-x*y), datasets.Seed(draw.Bits(3)))
		return g.call(x, y, z)
	})
	return calls
}

func (g generator) typicalCall(i int) arguments {
	draw := datasets.Seed(g.seed.Bits(i))
	within := func(i int, s span) float64 { return draw.Between(i, s.low, s.high) }
	return g.call(within(0, g.typical.x), within(1, g.typical.y), within(2, g.typical.x))
}

// call rounds the arguments to their types, and leaves those at 0 that the function does not have.
func (g generator) call(x, y, z float64) arguments {
	a := arguments{x: g.argument(x)}
	switch g.operands {
	case "xk":
		if !math.IsNaN(y) {
			a.y = float64(int32(min(max(math.Round(y), math.MinInt32), math.MaxInt32)))
		}
	case "xy":
		a.y = g.argument(y)
	case "xyz":
		a.y, a.z = g.argument(y), g.argument(z)
	}
	return a
}

// argument makes every NaN the same quiet one, since OpenCL does not require signalling NaNs.
func (g generator) argument(x float64) float64 {
	if math.IsNaN(x) {
		return math.NaN()
	}
	return g.narrow(x)
}

// withBits takes the top bits of a word.
func (g generator) withBits(word uint64) float64 { return g.fromBits(word >> (64 - g.bits)) }

func (g generator) number(kind int, draw datasets.Seed) float64 {
	sign := float64(2*draw.Below(0, 2) - 1)
	switch kind {
	case wholeRange:
		return g.withBits(draw.Bits(1))
	case nearLandmark:
		return float64(sign * g.nudged(g.landmark(draw), datasets.Seed(draw.Bits(4))))
	}
	return float64(sign * math.Ldexp(draw.Between(1, 1, 2), draw.Below(2, 24)-12))
}

// landmark returns a place where some function has a zero or a pole, changes its method, overflows or underflows.
func (g generator) landmark(draw datasets.Seed) float64 {
	multiple := math.Floor(math.Ldexp(draw.Between(1, 1, 2), draw.Below(2, g.digits)))
	limit := float64([]int{g.maxExponent, g.minExponent - 1, g.minExponent - g.digits}[draw.Below(1, 3)])
	switch draw.Below(3, 5) {
	case 0:
		return multiple * (math.Pi / 2)
	case 1:
		return multiple / 4
	case 2:
		return 1
	case 3:
		return limit * []float64{1, math.Ln2, math.Ln2 / math.Ln10}[draw.Below(2, 3)]
	}
	return math.Ldexp(0.5, int(limit)/(1+draw.Below(2, 2)))
}

// nudged moves x by a share that is as likely to be a few ULP as a few percent.
func (g generator) nudged(x float64, draw datasets.Seed) float64 {
	return float64(x * (1 + math.Ldexp(draw.Between(0, -1, 1), -draw.Below(1, g.digits+2))))
}

// partner returns a further argument to go with x.
func (g generator) partner(x float64, draw datasets.Seed) float64 {
	switch choice := draw.Below(-1, kinds+3); {
	case choice < kinds || isEdge(x) || math.Abs(x) == 1:
		return g.number(choice%kinds, draw)
	case choice == kinds:
		// Differences cancel.
		return g.nudged(x, draw)
	case choice == kinds+1:
		return float64(x * g.number(moderateSize, draw))
	}
	// x to this power lies anywhere in the type's range, where an error of the logarithm is magnified most.
	exponent := draw.Between(0, float64(g.minExponent-g.digits), float64(g.maxExponent))
	return exponent * math.Ln2 / wide.Log(wide.Of(math.Abs(x))).Float64()
}

func (g generator) specialCalls() (calls []arguments) {
	lastOdd := math.Ldexp(1, g.digits) - 1
	sizes := []float64{0, 1, infinity, g.smallest(), g.smallestNormal(), g.next(1, 2), g.largest()}
	if g.operands != "xyz" {
		sizes = append(sizes, g.smallestNormal()/3, g.next(g.smallestNormal(), 0), math.Ldexp(1, -g.digits), 0.25,
			g.next(0.5, 0), 0.5, g.next(1, 0), 1.5, math.Pi/2, 2, 2.5, 3, math.Pi, 10,
			lastOdd/2, lastOdd, lastOdd+1, math.Ldexp(1, g.maxExponent/2), g.nearAxis)
	}
	xs, ys, zs := append(withNegatives(sizes...), math.NaN()), []float64{0}, []float64{0}
	switch exponents := float64(g.maxExponent); g.operands {
	case "xk":
		ys = withNegatives(0, 1, 2, 3, 4, exponents-1, exponents, 2*exponents+float64(g.digits), 1<<24+1, 1<<31)
	case "xy":
		ys = xs
	case "xyz":
		ys, zs = xs, xs
	}
	for _, z := range zs {
		for _, y := range ys {
			for _, x := range xs {
				calls = append(calls, g.call(x, y, z))
			}
		}
	}
	return calls
}

func withNegatives(sizes ...float64) (all []float64) {
	for _, size := range sizes {
		all = append(all, size, -size)
	}
	return all
}
