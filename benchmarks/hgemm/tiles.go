package hgemm

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/lastgroup"

	"github.com/x448/float16"
)

// The values of the define PRODUCT.
const (
	plain = iota + 1
	mma
	wgmma
)

// The values of the define COPY.
const (
	byRegisters = iota + 1
	inBackground
	byTensor
	byAlternateRows
)

// The values of the define ALIGN, which says which factors are first copied to aligned rows.
const (
	alignNone = iota + 1
	alignA
	alignBt
	alignBoth
)

// The values of the define ADDER, which says what adds up the parts of a split sum.
const (
	secondLaunch = iota + 1
	lastGroup
)

// These are as in layout.cl.
const (
	warpSize, warpgroupRows       = 32, 64
	fragmentRows, fragmentColumns = 16, 8
	pieceHalves, lineHalves       = 8, 64
	sectorHalves                  = 16
	lineBytes                     = lineHalves * halfBytes
)

// A plan is one way to run tiles.cl. Its numbers are the defines that knobs names.
type plan struct {
	shape
	product, rows, columns, depth, stages, copy, align, splits, adder int
}

// warps returns how many lie down and across a tile.
func (p plan) warps() (down, across int) {
	if p.product == wgmma {
		// Past three warpgroups, two take twice the rows each.
		if p.rows > 3*warpgroupRows {
			return p.rows / fragmentRows / 2, 1
		}
		return p.rows / fragmentRows, 1
	}
	if p.product == mma && p.rows*p.columns >= 128*128 {
		return p.rows / 64, p.columns / 64
	}
	down = max(min(p.rows/fragmentRows, 2), p.rows/64)
	return down, min(p.columns/fragmentColumns, max(4/down, p.columns/32))
}

func (p plan) groupSize() int {
	down, across := p.warps()
	return down * across * warpSize
}

// aLines returns how many of a tile's rows are kept in local memory.
func (p plan) aLines() int {
	for lines := fragmentRows; lines < p.rows; lines *= 2 {
		if p.m <= lines {
			return lines
		}
	}
	return p.rows
}

func (p plan) slabBytes() int { return (p.aLines() + p.columns) * p.depth * halfBytes }

// localBytes follows the arrays of multiply_tiles.
func (p plan) localBytes() int {
	const counters, mmaScratch = 2048, 768
	down, across := p.warps()
	staged := fragmentRows * (min(p.columns/across/fragmentColumns, 8) | 1) * pieceHalves * halfBytes
	if p.product == mma {
		staged += mmaScratch
	}
	return p.stages*p.slabBytes() + (p.rows-p.aLines())*lineBytes + down*across*staged + counters
}

func (p plan) usesTMA() bool { return p.copy == byTensor || p.copy == byAlternateRows }

// rowStride returns the distance between a tile's rows in C.
func (p plan) rowStride() int {
	if p.copy == byAlternateRows {
		return 2
	}
	return 1
}

func (p plan) tiles() int {
	return harness.CeilDiv(p.m, p.rowStride()*p.rows) * p.rowStride() * harness.CeilDiv(p.n, p.columns)
}

func (p plan) slabs() int { return harness.CeilDiv(p.k, p.depth) }

// persistent reports whether each compute unit gets one work-group, which takes many tiles.
func (p plan) persistent(units int) bool {
	return p.product == wgmma && p.splits == 1 && p.tiles() > units
}

// alignedRows returns how many rows of A and of Bᵀ are copied.
func (p plan) alignedRows() (m, n int) {
	if p.align == alignA || p.align == alignBoth {
		m = p.m
	}
	if p.align == alignBt || p.align == alignBoth {
		n = p.n
	}
	return m, n
}

// alignedPitch returns the length of an aligned row: whole sectors, or cache lines where that adds little.
func (s shape) alignedPitch() int {
	multiple := sectorHalves
	if s.k > 8*lineHalves {
		multiple = lineHalves
	}
	return harness.CeilDiv(s.k, multiple) * multiple
}

// storeHalves returns how many elements of C one store can take.
func (s shape) storeHalves() int {
	if s.n%pieceHalves == 0 {
		return pieceHalves
	}
	return 2 - s.n%2
}

// storesByTensor reports whether the TMA writes C while the next tile is multiplied. It needs aligned rows and whole lines.
func (p plan) storesByTensor(units int) bool {
	return p.usesTMA() && p.persistent(units) && p.storeHalves() == pieceHalves && p.columns >= lineHalves
}

func (p plan) lastGroupAdds() bool { return p.splits > 1 && p.adder == lastGroup }

// fan returns how many parts of a split sum one work-group adds up.
func (p plan) fan() int {
	const mostInOneRound = 16
	if p.splits <= mostInOneRound {
		return p.splits
	}
	return int(math.Ceil(math.Sqrt(float64(p.splits))))
}

// launchTiles declares tiles.cl.
func (p problem) launchTiles(c *harness.Case, plan plan) {
	const mapWords = 3 * 32
	units, groups := c.Device().ComputeUnits, plan.tiles()
	if plan.persistent(units) {
		groups = units - units%plan.rowStride()
	}
	down, across := plan.warps()
	c.Define("WARPS_DOWN", down)
	c.Define("WARPS_ACROSS", across)
	c.Define("A_LINES", plan.aLines())
	c.Define("PERSISTENT", plan.persistent(units))
	c.Define("STORE_HALVES", p.storeHalves())
	c.Define("TENSOR_STORES", plan.storesByTensor(units))
	c.Define("LAST_GROUP_ADDS", plan.lastGroupAdds())
	if plan.product == wgmma {
		c.UseSM90a()
	}
	a, bt := p.alignRows(c, plan)
	// Aligned rows end in zeros.
	k := p.k
	if plan.align == alignBoth {
		k = harness.CeilDiv(k, pieceHalves) * pieceHalves
	}
	args := []any{a.rows, bt.rows, uint32(p.m), uint32(p.n), uint32(k), uint32(a.pitch), uint32(bt.pitch), p.c}
	if plan.usesTMA() {
		args = append(args, harness.Scratch[uint32](c, "tensor_maps", groups*plan.splits*mapWords))
	}
	over := harness.Groups(groups, plan.groupSize()).By(harness.Groups(plan.splits, 1))
	if plan.splits == 1 {
		c.Launch("multiply_tiles", over, args...)
		return
	}
	sums := groups * plan.rows * plan.columns
	parts := harness.Scratch[float32](c, "parts", sums*plan.splits)
	if plan.lastGroupAdds() {
		c.Launch("multiply_tiles", over, append(args, parts, uint32(plan.fan()), lastgroup.Tickets(c, groups*(plan.splits+1)))...)
		return
	}
	c.Launch("multiply_tiles", over, append(args, parts)...)
	c.Launch("add_parts", harness.Cover(sums/4, warpSize), parts, uint32(plan.splits), uint32(p.m), uint32(p.n), p.c)
}

// A factor has rows that start pitch halves apart.
type factor struct {
	rows  halves
	pitch int
}

// alignRows declares align_rows.cl if the plan has it, and returns the factors to multiply.
func (p problem) alignRows(c *harness.Case, plan plan) (a, bt factor) {
	const groupSize = 256
	a, bt = factor{p.a, p.k}, factor{p.bt, p.k}
	if plan.align == alignNone {
		return a, bt
	}
	m, n := plan.alignedRows()
	pitch := p.alignedPitch()
	alignedA := harness.Scratch[float16.Float16](c, "aligned_a", max(m*pitch, 1))
	alignedBt := harness.Scratch[float16.Float16](c, "aligned_bt", max(n*pitch, 1))
	c.Launch("align_rows", harness.Cover((m+n)*pitch/pieceHalves, c.Device().FitGroup(groupSize)),
		p.a, p.bt, uint32(m), uint32(n), uint32(p.k), uint32(pitch/pieceHalves), alignedA, alignedBt)
	if m > 0 {
		a = factor{alignedA, pitch}
	}
	if n > 0 {
		bt = factor{alignedBt, pitch}
	}
	return a, bt
}
