package sgemm

import (
	"math/bits"

	"clsuite/benchmarks/internal/matrix"
	"clsuite/benchmarks/internal/product"
	"clsuite/harness"
)

type floats = *harness.Buffer[float32]

const floatBytes = 4

// mostSplits is what part_start in blocks/index.cl takes on any device.
const mostSplits = 1<<16 - 1

// launchTiles declares sgemm.cl.
func (p problem) launchTiles(c *harness.Case, out floats) error {
	tiling, err := product.Plan[float32](c)
	if err != nil {
		return err
	}
	splits := 1
	if c.Kind() == "gpu" && c.Revision() >= 2 {
		splits = c.Fit("SPLITS", min(harness.CeilDiv(p.k, tiling.Depth), mostSplits))
	}
	depth := tiling.PadDepth(p.k)
	if tiling.AnyShape {
		c.Define("RAGGED_DEPTH", depth != p.k)
		c.Define("ONE_SLAB", p.k < tiling.Depth)
		depth = p.k
	}
	a, aSlivers := slivers(c, "A", "packed_a", p.a, p.m, tiling.Rows, depth, tiling.AnyShape)
	bt, bSlivers := slivers(c, "B", "packed_bt", p.bt, p.n, tiling.Columns, depth, tiling.AnyShape)

	// The third dimension counts the parts of the depth, or else the bands.
	down, layers := harness.CeilDiv(p.m, tiling.Rows), splits
	if splits == 1 {
		layers = harness.CeilDiv(down, c.DefinedSize("BAND"))
		down = harness.CeilDiv(down, layers)
	}
	over := harness.Groups(down, tiling.GroupSize).By(harness.Groups(harness.CeilDiv(p.n, tiling.Columns), 1)).By(harness.Groups(layers, 1))
	p.inParts(c, splits, out, func(to floats) {
		c.Launch("sgemm", over, a, aSlivers, bt, bSlivers, uint32(p.m), uint32(p.n), uint32(depth), to)
	})
	return nil
}

// slivers returns the operand A or B as the product can read it, with the kernel's Slivers argument.
// It is read in place where its shape allows. A CPU always gets a packed copy, because lines
// that lie far apart fall into few sets of its caches.
func slivers(c *harness.Case, name, packedName string, operand floats, rows, tile, depth int, anyShape bool) (floats, [4]uint32) {
	inPlace, ownDepth := [4]uint32{uint32(rows), 1, uint32(max(rows-tile, 0))}, len(operand.Data)/rows
	switch {
	case anyShape:
		c.Define(name+"_UNALIGNED", rows%product.Run != 0)
		c.Define(name+"_LENGTH", min(rows, tile))
		return operand, inPlace
	case c.Kind() != "cpu" && rows >= tile && rows%product.Run == 0 && depth == ownDepth:
		return operand, inPlace
	}
	from := product.Operand[float32]{Buffer: operand, View: matrix.ColumnMajor(rows), Rows: rows, Depth: ownDepth, Tile: tile}
	return product.Pack(c, packedName, from, depth), [4]uint32{uint32(tile), uint32(depth), uint32((rows - 1) / tile * tile)}
}

// launchThin declares thin.cl.
func (p problem) launchThin(c *harness.Case, thin thinPlan, out floats) {
	tall, rows, flat, columns, steps := p.a, p.m, p.bt, p.n, [2]uint32{1, uint32(p.m)}
	if p.m < p.n {
		tall, rows, flat, columns, steps = p.bt, p.n, p.a, p.m, [2]uint32{uint32(p.m), 1}
	}
	c.DefinedOr("WGS", thin.groupSize)
	c.DefinedOr("THIN_LANES", thin.lanes)
	c.DefinedOr("THIN_COLUMNS", thin.columns)
	c.DefinedOr("THIN_LOADS", thin.loads)
	c.DefinedOr("SPLITS", thin.splits)
	width := c.Fit("THIN_COLUMNS", columns)
	size := c.Fit("WGS", min(c.Device().MaxGroupSize, c.Device().LocalMemory/(width*product.Run*floatBytes)))
	lanes, splits := c.Fit("THIN_LANES", size), c.Fit("SPLITS", min(p.k, mostSplits))
	c.Define("TALL_ALIGNED", rows%product.Run == 0)
	c.Define("FLAT_ALIGNED", columns%product.Run == 0 && width%product.Run == 0)

	over := harness.Groups(harness.CeilDiv(rows, product.Run*lanes), size).
		By(harness.Groups(harness.CeilDiv(columns, width), 1)).By(harness.Groups(splits, 1))
	p.inParts(c, splits, out, func(to floats) {
		c.Launch("multiply_thin", over, tall, uint32(rows), flat, uint32(columns), uint32(p.k), to, steps)
	})
}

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
