package reduce

import (
	"bytes"
	"math"
	"slices"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/internal/format/scalar"
)

// A floatScale holds what the comparison needs to know of a floating type.
type floatScale struct {
	// gross is a relative error that rounding does not explain.
	gross float64
	// smallestNormal is the bound below which a device may flush a value to zero.
	smallestNormal float64
}

var floatScales = map[int]floatScale{2: {3e-2, 0x1p-14}, 4: {1e-3, 0x1p-126}, 8: {1e-6, 0x1p-1022}}

// A criterion says which differences between two outputs count. The case's own tolerance was made for the original
// kernel, and does not fit what a candidate computes. So a float must also be grossly wrong, or nearly as wrong as
// the original's worst. Otherwise the reduction would end at some difference in rounding.
type criterion struct {
	// share is the part of a gross error that counts.
	share float64
	// finite passes over a NaN or an infinity that is expected, which relaxed math leaves undefined.
	finite bool
	// scratch also compares the buffers that the case does not check.
	scratch bool
}

// A mismatch is one component that differs.
type mismatch struct {
	buffer string
	// at counts the buffer's components.
	at        int
	want, got scalar.Number
	// size is the error as a multiple of a gross one.
	size float64
}

// criterionFor returns the criterion that keeps a fault like the original's.
func criterionFor(s specimen.Specimen, want, got specimen.Outcome, scratch bool) (c criterion, differ bool) {
	c.scratch = scratch
	found := c.mismatches(s, want, got)
	for _, m := range found {
		c.share, c.finite = max(c.share, min(1, m.size/2)), c.finite || isFinite(m.want.Float())
	}
	return c, len(found) > 0
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// A gauge gives the tolerances of one buffer.
type gauge struct {
	criterion
	specimen.Buffer
	want []byte
	// typical keeps a value that cancels to nearly zero from counting as grossly wrong.
	typical float64
}

func (c criterion) gauge(b specimen.Buffer, want []byte) gauge {
	const samples = 1000
	var magnitudes []float64
	for i := 0; i < b.Count(); i += b.Count()/samples + 1 {
		for k, component := range b.Element.Components {
			value := math.Abs(b.Element.Load(want, i, k).Float())
			if component.Kind == scalar.Floating && value > 0 && isFinite(value) {
				magnitudes = append(magnitudes, value)
			}
		}
	}
	g := gauge{criterion: c, Buffer: b, want: want}
	if slices.Sort(magnitudes); magnitudes != nil {
		g.typical = magnitudes[len(magnitudes)/2]
	}
	if b.Scratch {
		// Nothing says how much rounding there is in such a buffer.
		g.share = 1
	}
	return g
}

func (g gauge) components() int { return g.Count() * len(g.Element.Components) }

func (g gauge) load(array []byte, at int) scalar.Number {
	return g.Element.Load(array, at/len(g.Element.Components), at%len(g.Element.Components))
}

// gross returns the size of a gross error in a component, which is 0 for an integer.
func (g gauge) gross(at int) float64 {
	component, want := g.Element.Components[at%len(g.Element.Components)], g.load(g.want, at).Float()
	if component.Kind != scalar.Floating || !isFinite(want) {
		return 0
	}
	scale := floatScales[component.Size]
	return scale.gross*math.Abs(want) + scale.gross*g.typical + scale.smallestNormal
}

func (g gauge) tolerance(at int) float64 {
	if g.Tolerance == nil {
		return g.share * g.gross(at)
	}
	return max(g.Tolerance[at], g.share*g.gross(at))
}

func (g gauge) differs(at int, got []byte) (m mismatch, differs bool) {
	m = mismatch{buffer: g.Name, at: at, want: g.load(g.want, at), got: g.load(got, at), size: math.Inf(1)}
	want, off, tolerance := m.want.Float(), math.Abs(m.got.Float()-m.want.Float()), g.tolerance(at)
	switch {
	case g.Element.Components[at%len(g.Element.Components)].Kind != scalar.Floating:
		// A double cannot tell all 64-bit integers apart.
		return m, m.got != m.want && (tolerance == 0 || off > tolerance)
	case !isFinite(want):
		return m, !g.finite && want != m.got.Float() && !(math.IsNaN(want) && math.IsNaN(m.got.Float()))
	case isFinite(off):
		m.size = off / g.gross(at)
	}
	return m, !(off <= tolerance)
}

func (c criterion) compares(b specimen.Buffer) bool { return c.scratch || !b.Scratch }

// mismatches returns the components in which got differs from want.
func (c criterion) mismatches(s specimen.Specimen, want, got specimen.Outcome) (found []mismatch) {
	for _, b := range s.Buffers {
		if !c.compares(b) || bytes.Equal(want.Of(b), got.Of(b)) {
			continue
		}
		g, actual := c.gauge(b, want.Of(b)), got.Of(b)
		for at := range g.components() {
			if m, differs := g.differs(at, actual); differs {
				found = append(found, m)
			}
		}
	}
	return found
}

// agree is stricter than a lack of mismatches: a NaN or an infinity must be one on both sides.
func (c criterion) agree(s specimen.Specimen, a, b specimen.Outcome) bool {
	c.finite = false
	return c.mismatches(s, a, b) == nil
}
