package axpy

import (
	"math"

	"clsuite/harness/verify"
)

// A problem is the input of one case. An element has parts numbers: 1, or 2 if it is complex.
type problem[T verify.Number] struct {
	precision[T]
	parts            int
	alphas           []complex128
	x, y             []T
	xLayout, yLayout layout
}

// want returns what number i of y must become, and the error allowed.
func (p *problem[T]) want(i int) (value, allowed float64) {
	value = p.widen(p.y[i])
	element, part := i>>(p.parts-1), i&(p.parts-1)
	batch, k, updated := p.yLayout.find(element)
	if !updated {
		return value, 0
	}
	alpha := p.alphas[batch]
	x := p.x[p.parts*(p.xLayout.start(xSlot(batch, len(p.alphas)))+k*p.xLayout.inc):]

	direct, cross := real(alpha)*p.widen(x[part]), 0.0
	if p.parts == 2 {
		cross = imag(alpha) * p.widen(x[1-part])
		if part == 0 {
			cross = -cross
		}
	}
	magnitude := math.Abs(value) + math.Abs(direct) + math.Abs(cross)
	terms := float64(1 + p.parts)
	return value + direct + cross, terms * ((p.roundoff+verify.Roundoff64)*magnitude + p.smallest)
}

// find tells whether index holds element k of a slot's vector.
func (l layout) find(index int) (slot, k int, found bool) {
	k = index - l.offset
	if k < 0 || l.batches == 1 && l.inc == 1 {
		return 0, k, k >= 0
	}
	pitch := l.start(1) - l.start(0)
	slot, k = k/pitch, k%pitch
	return slot, k / l.inc, k%l.inc == 0 && k/l.inc < l.n
}
