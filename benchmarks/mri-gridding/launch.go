package mrigridding

import (
	"math/bits"

	"clsuite/benchmarks/scan"
	"clsuite/benchmarks/sort"
	"clsuite/harness"
)

// floatsPerCell is the size of the tuned variants' cell: a real sum, an imaginary one, a count and
// padding.
const floatsPerCell = 4

func (p problem) size() [4]int32 {
	return [4]int32{int32(p.grid[0]), int32(p.grid[1]), int32(p.grid[2])}
}

func (p problem) launchPortable(c *harness.Case) {
	size, n, cells := c.GroupSize("WGS"), p.samples, p.cells()
	keys, order := harness.Scratch[uint32](c, "keys", n), harness.Scratch[uint32](c, "order", n)
	signals := harness.Scratch[float32](c, "signals", 2*n)
	// One more bin than cells takes the skipped samples, and marks the end of the last cell's.
	starts := harness.Scratch[uint32](c, "starts", cells+1)

	c.Stage("bin")
	c.Launch("clear", harness.Cover(cells+1, size), starts, uint32(cells+1))
	c.Launch("bin", harness.Cover(n, size), p.input, uint32(n), p.geometry, p.size(), keys, order, starts)
	c.Stage("sort")
	sort.Portable(c, keys, order, n, bits.Len(uint(cells)))
	c.Stage("reorder")
	c.Launch("reorder", harness.Cover(n, size), p.input, uint32(n), order, signals)
	c.Stage("scan")
	scan.Portable(c, "starts", starts, starts, cells+1)
	c.Stage("gather")
	c.Launch("gather", harness.Cover(cells, size), signals, starts, p.size(), p.window, p.sums, p.density)
}

func (p problem) launchGPU(c *harness.Case) {
	const groupWidth, registersPerRow = 32, 64
	c.DefinedOr("ROWS", c.Device().Registers(0)/registersPerRow)
	size, margin := c.GroupSize("WGS"), 2*reach(p.window.Data)
	rows, depth := c.DefinedSize("ROWS"), c.DefinedSize("DEPTH")
	nx, ny, nz := p.grid[0], p.grid[1], p.grid[2]

	// A work-item reads all its rows, also where the grid ends among them.
	paddedRows := harness.CeilDiv(ny, rows)*rows + margin
	count := (nx + margin) * paddedRows * nz
	cells := harness.Scratch[float32](c, "cells", floatsPerCell*count)
	padded := [2]int32{int32(nx + margin), int32(paddedRows)}

	c.Launch("clear", harness.Cover(count, size), cells, c.Index(count))
	c.Launch("accumulate", harness.Cover(p.samples, size), p.input, uint32(p.samples), p.geometry, padded, cells)
	columns := harness.Cover(nx, min(groupWidth, size)).
		By(harness.Cover(harness.CeilDiv(ny, rows), max(1, size/groupWidth))).
		By(harness.Groups(harness.CeilDiv(nz, depth), 1))
	c.Launch("convolve", columns, cells, padded, p.size(), p.window, p.sums, p.density)
}

func (p problem) launchCPU(c *harness.Case) {
	const cellsPerVector = 4
	r, units := reach(p.window.Data), c.Device().ComputeUnits
	vectors := harness.CeilDiv(p.grid[0], cellsPerVector)
	count := cellsPerVector * vectors * (p.grid[1] + 2*r) * (p.grid[2] + 2*r)
	cells := harness.Scratch[float32](c, "cells", floatsPerCell*count)

	parts := units * c.DefinedSize("PARTS_PER_UNIT")
	lineVectors := vectors + 2*harness.CeilDiv(r, cellsPerVector)
	lines := harness.Scratch[float32](c, "lines", parts*(r+1)*lineVectors*cellsPerVector*floatsPerCell)

	c.Launch("accumulate", harness.Groups(units, 1), p.input, uint32(p.samples), p.geometry, p.size(), cells)
	c.Launch("convolve", harness.Groups(parts, 1), cells, p.size(), p.window, lines, p.sums, p.density)
}
