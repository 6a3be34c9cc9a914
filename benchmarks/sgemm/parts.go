package sgemm

import (
	"math/bits"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

const mostSplits = cores.MostParts

// inParts gives multiply a C for each part of the depth, and then launches add_parts.cl.
func (p problem) inParts(c *harness.Case, splits int, out floats, multiply func(to floats)) {
	const groupSize, partsEach, mostSlices = 256, 4, 32
	if splits == 1 {
		multiply(out)
		return
	}
	parts := harness.Scratch[float32](c, "parts", splits*p.m*p.n)
	multiply(parts)
	size := c.Device().FitGroup(groupSize)
	slices := min(1<<bits.Len(uint((splits-1)/partsEach)), mostSlices, size)
	c.Define("ADD_WGS", size)
	c.Define("ADD_SLICES", slices)
	c.Launch("add_parts", harness.Groups(harness.CeilDiv(p.m*p.n, size/slices), size), parts, c.Index(p.m*p.n), out)
}
