package attention

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// A splitting cuts each cache's keys into splits, as parts.cl describes. None is empty.
type splitting struct {
	problem
	splits, keys int
	parts        *harness.Buffer[float32]
}

// eights counts a head's vectors of eight halves.
func (s shape) eights() int { return harness.CeilDiv(s.headSize, 8) }

// partFloats is the size of a part in parts.cl.
func (s shape) partFloats() int { return 8*s.eights() + 4 }

// split declares about SPLITS splits, or the suited number where that is 0. All but the last have a multiple of keys.
func (p problem) split(c *harness.Case, suited, multiple int) splitting {
	c.Define("HEAD_SIZE", p.headSize)
	c.Define("GROUPED", p.grouped())
	wanted := cores.CountOrOpen(c, "SPLITS")
	if wanted == 0 {
		wanted = suited
	}
	s := splitting{problem: p, keys: cores.RoundUp(harness.CeilDiv(p.context, wanted), multiple)}
	s.splits = harness.CeilDiv(p.context, s.keys)
	floats := p.queries() * s.splits * p.partFloats()
	if s.splits == 1 {
		floats = 4
	}
	s.parts = harness.Scratch[float32](c, "parts", floats)
	return s
}

// arguments returns the first ones of the kernel attend.
func (s splitting) arguments() []any {
	return []any{
		s.q, s.k, s.v, s.o, s.parts,
		uint32(s.context), uint32(s.keys), uint32(s.splits), float32(s.scale() * math.Log2E),
	}
}

// defineMerge shapes the work-groups of the kernel merge, and returns its range.
func (s splitting) defineMerge(c *harness.Case, ways int) harness.Range {
	const fours = 8
	size := c.Device().FitGroup(fours * ways)
	c.Define("MERGE_FOURS", min(fours, size))
	c.Define("MERGE_WAYS", max(size/fours, 1))
	return harness.Groups(s.queries()*harness.CeilDiv(2*s.eights(), min(fours, size)), size)
}

func (s splitting) launchMerge(c *harness.Case, over harness.Range) {
	if s.splits > 1 {
		c.Launch("merge", over, s.parts, s.o, uint32(s.splits))
	}
}
