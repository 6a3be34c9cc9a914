package sgemm

import (
	"fmt"

	"clsuite/harness"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/product"
)

// The defines DEPTH, STAGES and BAND, for a long sum.
const longSlab, usualStages, usualBand = 16, 4, 8

// The values of the define ALIGN, which says which factors are first packed into aligned slivers.
const (
	alignNone = iota + 1
	alignA
	alignBt
	alignBoth
)

func packsA(align int) bool  { return align == alignA || align == alignBoth }
func packsBt(align int) bool { return align == alignBt || align == alignBoth }

// usefulAligns leaves a factor in place if it is aligned, or if its copy would take much memory.
func (p problem) usefulAligns() (aligns []int) {
	const mostPacked = 1 << 26
	useful := func(rows int) bool { return rows%product.Run != 0 && rows*p.k <= mostPacked }
	for align := alignNone; align <= alignBoth; align++ {
		if (!packsA(align) || useful(p.m)) && (!packsBt(align) || useful(p.n)) {
			aligns = append(aligns, align)
		}
	}
	return aligns
}

// A tilePlan is one way to run sgemm.cl on a GPU. slab is the define DEPTH, and align is ALIGN.
type tilePlan struct {
	problem
	product.Tile
	slab, splits, align int
}

// tilePlans returns those worth choosing from. slab is 0 if it is left open.
func (p problem) tilePlans(units, slab int) (plans []gpuPlan) {
	const (
		// Splitting the sum also evens out the load where each compute unit has only a few tiles.
		mostGroupsPerUnit, fewestSlabs = 16, 2
		// A short slab pads a short sum less, and its loop is sooner fetched.
		shortSlab, longestShortSum = 8, 200
	)
	slabs := []int{longSlab, shortSlab}
	if slab != 0 {
		slabs = []int{slab}
	}
	for _, tile := range p.tiles() {
		tiles := p.tileCount(tile)
		for i, slab := range slabs {
			// Unaligned columns are stored by way of the slabs' memory, and very slowly if that is too small.
			stagesTile := p.m%product.Run == 0 || tile.Rows()*tile.Columns() <= usualStages*slab*(tile.Rows()+tile.Columns())
			for groupsPerUnit := range mostGroupsPerUnit + 1 {
				splits := max(min(groupsPerUnit*units/tiles, harness.CeilDiv(p.k, slab)/fewestSlabs), 1)
				if i == 0 || stagesTile && p.k <= longestShortSum*splits {
					for _, align := range p.usefulAligns() {
						plans = append(plans, tilePlan{p, tile, slab, splits, align})
					}
				}
			}
		}
	}
	// Where both factors are copied float by float, a larger work-group copies less for each sum. Elsewhere it was slower.
	if slab == 0 && p.m%product.Run != 0 && p.n%product.Run != 0 && p.k > longestShortSum {
		wide := product.Tile{GroupSize: 256, Across: 8, ItemRows: 8, ItemColumns: 8} // 256 × 64
		plans = append(plans, tilePlan{p, wide, longSlab, 1, alignNone})
	}
	return plans
}

func (p problem) tiles() []product.Tile {
	// These copy fewer elements of an unaligned A than the largest. In a short sum they leave too few groups to store C.
	const shortSum = 2 * longSlab
	if p.k <= shortSum {
		return product.Tiles()
	}
	return append(product.Tiles(),
		product.Tile{GroupSize: 128, Across: 8, ItemRows: 8, ItemColumns: 8},  // 128 × 64
		product.Tile{GroupSize: 128, Across: 32, ItemRows: 8, ItemColumns: 8}) // 32 × 256
}

func (p problem) tileCount(tile product.Tile) int {
	return harness.CeilDiv(p.m, tile.Rows()) * harness.CeilDiv(p.n, tile.Columns())
}

func (t tilePlan) microseconds(units int) float64 {
	const (
		// For the launch, and for fetching each multiplication of the loop.
		launch, perFetched = 3.93, 1.09e-3
		// In cycles, besides the multiplications: for a step, a slab, and an element that is copied by itself.
		perStep, perSlab, perWord = 9, 28, 5.8
		// With one warp for each scheduler, nothing hides the latency of a short step.
		unitLanes, longStep, ifAlone = 128, 64, 1.3
		// Four work-groups with long steps and unaligned copies were measured to be this much slower on one compute unit.
		crowd, ifCrowded = 4, 1.1
		// For each element of a tile that is not stored in vectors. The ends of a column take as long as a few.
		perUnaligned, columnEnds = 1.76e-4, 5
		// For add_parts, and each element of each part.
		addLaunch, perAdded = 4.94, 1.7e-6
	)
	// The last band's spare work-groups count too, because they push the others onto fewer compute units.
	down, layers := grid(harness.CeilDiv(t.m, t.Rows()), usualBand, t.splits)
	groups := harness.CeilDiv(down*layers*harness.CeilDiv(t.n, t.Columns()), units)
	slabs, sums := harness.CeilDiv(harness.CeilDiv(t.k, t.slab), t.splits), t.ItemRows*t.ItemColumns
	copies := slabs
	if slabs >= usualStages {
		copies += usualStages - 1
	}
	aWords, aPacking := t.reading(t.m, t.Rows(), packsA(t.align))
	bWords, bPacking := t.reading(t.n, t.Columns(), packsBt(t.align))
	cycles := float64(slabs*(t.slab*(sums+perStep)+perSlab)) + perWord*float64(copies*t.slab*(aWords+bWords))/float64(t.GroupSize)
	busy := t.Turns(groups) * cycles / product.CyclesPerMicrosecond
	if groups*t.GroupSize <= unitLanes && sums < longStep {
		busy *= ifAlone
	}
	if groups == crowd && sums == longStep && aWords+bWords > 0 {
		busy *= ifCrowded
	}
	if t.m%product.Run != 0 {
		busy += perUnaligned * float64(groups*(t.Rows()+columnEnds)*t.Columns())
	}

	time := aPacking + bPacking + launch + perFetched*float64(t.slab*sums) + t.besideMemory(busy, t.splits)
	if t.splits > 1 {
		time += addLaunch + perAdded*float64(t.splits*t.m*t.n)
	}
	return time
}

// reading returns how many of a factor's elements are copied one by one in each step, and the time to pack the factor.
func (t tilePlan) reading(rows, tile int, packed bool) (words int, microseconds float64) {
	const launch, perElement = 7, 4.5e-6
	if packed {
		return 0, launch + perElement*float64(harness.CeilDiv(rows, tile)*tile*t.k)
	}
	return min(rows%product.Run, 1) * tile, 0
}

func (t tilePlan) launch(c *harness.Case, out floats) error {
	t.Use(c)
	c.DefinedOr("DEPTH", t.slab)
	c.DefinedOr("SPLITS", t.splits)
	c.DefinedOr("ALIGN", t.align)
	return t.launchTiles(c, out)
}

// launchTiles declares sgemm.cl.
func (p problem) launchTiles(c *harness.Case, out floats) error {
	tiling, err := product.Plan[float32](c)
	if err != nil {
		return err
	}
	splits, align := 1, alignNone
	if c.Kind() == "gpu" {
		if align = c.Defined("ALIGN"); align < alignNone || align > alignBoth {
			return fmt.Errorf("define ALIGN is %d, and must be from 0 to %d", align, alignBoth)
		}
		splits = c.Fit("SPLITS", min(harness.CeilDiv(p.k, tiling.Depth), mostSplits))
	}
	depth := tiling.PadDepth(p.k)
	if tiling.AnyShape {
		c.Define("RAGGED_DEPTH", depth != p.k)
		c.Define("C_UNALIGNED", p.m%product.Run != 0)
		c.Define("FEW_SLABS", 0)
		if slabs := harness.CeilDiv(depth/tiling.Depth, splits); slabs < c.Defined("STAGES") {
			c.Define("FEW_SLABS", slabs)
		}
		depth = p.k
	}
	a, aSlivers := slivers(c, "A", "packed_a", p.a, p.m, tiling.Rows, depth, tiling.AnyShape && !packsA(align))
	bt, bSlivers := slivers(c, "B", "packed_bt", p.bt, p.n, tiling.Columns, depth, tiling.AnyShape && !packsBt(align))

	down, layers := grid(harness.CeilDiv(p.m, tiling.Rows), c.DefinedSize("BAND"), splits)
	over := harness.Groups(down, tiling.GroupSize).By(harness.Groups(harness.CeilDiv(p.n, tiling.Columns), 1)).By(harness.Groups(layers, 1))
	p.inParts(c, splits, out, func(to floats) {
		c.Launch("sgemm", over, a, aSlivers, bt, bSlivers, uint32(p.m), uint32(p.n), uint32(depth), to)
	})
	return nil
}

// grid returns a launch's first and third dimensions. The third counts the parts of the depth, or else the bands.
func grid(tilesDown, band, splits int) (down, layers int) {
	if splits > 1 {
		return tilesDown, splits
	}
	layers = harness.CeilDiv(tilesDown, band)
	return harness.CeilDiv(tilesDown, layers), layers
}

// slivers returns the operand A or B as the product can read it, with the kernel's Slivers argument.
// It is read in place where its shape allows.
func slivers(c *harness.Case, name, packedName string, operand floats, rows, tile, depth int, anyShape bool) (floats, [4]uint32) {
	const smallOperand = 1 << 14
	inPlace, ownDepth := [4]uint32{uint32(rows), 1, uint32(max(rows-tile, 0))}, len(operand.Data)/rows
	switch {
	case anyShape:
		c.Define(name+"_UNALIGNED", rows%product.Run != 0)
		c.Define(name+"_LENGTH", min(rows, tile))
		c.Define(name+"_SMALL", len(operand.Data) <= smallOperand)
		return operand, inPlace
	case rows >= tile && rows%product.Run == 0 && depth == ownDepth:
		return operand, inPlace
	}
	from := product.Operand[float32]{Buffer: operand, View: matrix.ColumnMajor(rows), Rows: rows, Depth: ownDepth, Tile: tile}
	return product.Pack(c, packedName, from, depth), [4]uint32{uint32(tile), uint32(depth), uint32((rows - 1) / tile * tile)}
}
