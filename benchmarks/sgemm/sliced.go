package sgemm

import (
	"slices"

	"clsuite/harness"
	"clsuite/harness/kit/lastgroup"
	"clsuite/harness/kit/product"
)

// A slicedTile holds the defines of sliced.cl, and what a slab was measured to take with them on an H200.
type slicedTile struct {
	down, across, itemRows, itemColumns, slices, slab, stages int
	spreadsCopies                                             bool
	// A slab takes busyCycles for each work-group on a compute unit, and idleCycles once.
	busyCycles, idleCycles float64
}

var slicedTiles = []slicedTile{
	{16, 16, 8, 8, 1, 16, 4, true, 2735, 101}, // 128 × 128
	{16, 8, 8, 8, 2, 32, 3, false, 2808, 235}, // 128 × 64
	{10, 10, 8, 8, 5, 40, 3, true, 3097, 0},   // 80 × 80
	{8, 8, 8, 8, 2, 16, 4, false, 688, 303},   // 64 × 64
	{8, 8, 8, 8, 4, 64, 3, false, 3056, 185},  // 64 × 64
	{8, 16, 8, 4, 1, 8, 4, false, 355, 275},   // 64 × 64
	{6, 8, 8, 8, 8, 64, 3, true, 2528, 0},     // 48 × 64
	{8, 6, 8, 8, 8, 64, 3, true, 2537, 0},     // 64 × 48
	{8, 4, 8, 8, 8, 64, 3, true, 1598, 120},   // 64 × 32
	{8, 8, 8, 4, 2, 16, 4, false, 354, 287},   // 64 × 32
	{4, 8, 8, 8, 8, 64, 3, true, 1605, 169},   // 32 × 64
	{4, 16, 8, 4, 4, 32, 4, false, 826, 204},  // 32 × 64
	{12, 8, 4, 4, 4, 32, 4, false, 703, 226},  // 48 × 32
	{8, 8, 4, 4, 2, 16, 4, false, 218, 182},   // 32 × 32
	{4, 8, 8, 4, 8, 64, 3, true, 982, 81},     // 32 × 32
	{4, 4, 4, 4, 8, 32, 4, true, 205, 70},     // 16 × 16
}

func (t slicedTile) rows() int      { return t.down * t.itemRows }
func (t slicedTile) columns() int   { return t.across * t.itemColumns }
func (t slicedTile) groupSize() int { return t.down * t.across * t.slices }

// localBytes counts the ring, or the slices' sums that later take its place, and a ticket with its alignment.
func (t slicedTile) localBytes() int {
	const ticketBytes = 128
	return floatBytes*max(t.stages*t.slab*(t.rows()+t.columns()), t.slices*t.rows()*t.columns()) + ticketBytes
}

// A slicedPlan is one way to run sliced.cl. Each part of the sum but the last has partSlabs slabs.
type slicedPlan struct {
	problem
	slicedTile
	partSlabs int
}

// slicedPlans returns those that the device can run, with at most the define MOST_SLICES.
func (p problem) slicedPlans(c *harness.Case) (plans []gpuPlan) {
	// The estimate holds for a few work-groups on each compute unit.
	const mostGroups = 12
	d, mostSlices := c.Device(), c.DefinedOr("MOST_SLICES", 0)
	maySplit := d.DeviceFence && c.DefinedOr("SPLITS", 0) == 0
	for _, tile := range slicedTiles {
		fits := tile.groupSize() <= d.MaxGroupSize && tile.localBytes() <= d.GrantedLocalMemory()
		spills := product.Tile{ItemRows: tile.itemRows, ItemColumns: tile.itemColumns}.Spills(d)
		if !fits || spills || tile.slices > mostSlices {
			continue
		}
		s := slicedPlan{problem: p, slicedTile: tile}
		for _, s.partSlabs = range s.usefulParts(d.ComputeUnits) {
			if s.groups(d.ComputeUnits) <= mostGroups && (maySplit || s.splits() == 1) {
				plans = append(plans, s)
			}
		}
	}
	return plans
}

// usefulParts returns the slabs of the whole sum, and of the parts that give each compute unit a few work-groups.
func (s slicedPlan) usefulParts(units int) []int {
	const fewestSlabs = 2
	parts := []int{s.slabs()}
	for _, groups := range []int{units / 2, units, 2 * units, 3 * units, 4 * units} {
		splits := max(min(groups/s.tileCount(), s.k/s.slab/fewestSlabs, units), 1)
		parts = append(parts, harness.CeilDiv(s.slabs(), splits))
	}
	return slices.Compact(parts)
}

func (s slicedPlan) slabs() int       { return harness.CeilDiv(s.k, s.slab) }
func (s slicedPlan) splits() int      { return harness.CeilDiv(s.slabs(), s.partSlabs) }
func (s slicedPlan) tilesDown() int   { return harness.CeilDiv(s.m, s.rows()) }
func (s slicedPlan) tilesAcross() int { return harness.CeilDiv(s.n, s.columns()) }
func (s slicedPlan) tileCount() int   { return s.tilesDown() * s.tilesAcross() }

// groups returns how many work-groups the busiest compute unit gets.
func (s slicedPlan) groups(units int) int { return harness.CeilDiv(s.tileCount()*s.splits(), units) }

func (s slicedPlan) microseconds(units int) float64 {
	const (
		// For the launch, for each slice's share of an element, and for storing the element.
		launch, perAdded, perStored = 3.48, 8.75e-5, 8.18e-5
		// For handing the parts to the last work-group, which loads each part and each of its elements.
		handOver, perPart, perHanded = 1.49, 0.0125, 5.17e-5
	)
	groups, elements := float64(s.groups(units)), float64(s.rows()*s.columns())
	busy := float64(s.partSlabs) * (groups*s.busyCycles + s.idleCycles) / product.CyclesPerMicrosecond
	time := launch + s.besideMemory(busy, 1) + groups*elements*(perAdded*float64(s.slices)+perStored)
	if s.splits() > 1 {
		time += handOver + float64(s.splits())*(perPart+perHanded*elements)
	}
	return time
}

func (s slicedPlan) launch(c *harness.Case, out floats) error {
	c.DefinedOr("WGS", s.groupSize())
	c.Define("ITEMS_DOWN", s.down)
	c.DefinedOr("ITEMS_ACROSS", s.across)
	c.DefinedOr("ITEM_ROWS", s.itemRows)
	c.DefinedOr("ITEM_COLUMNS", s.itemColumns)
	c.Define("TILE_SLICES", s.slices)
	c.DefinedOr("DEPTH", s.slab)
	c.Define("RING_SLABS", s.stages)
	c.Define("SPREADS_COPIES", s.spreadsCopies)
	c.DefinedOr("SPLITS", s.splits())
	tiles, partFloats := 1, product.Run
	if s.splits() > 1 {
		tiles, partFloats = s.tileCount(), s.tileCount()*s.splits()*s.rows()*s.columns()
	}
	over := harness.Groups(s.tilesDown(), s.groupSize()).By(harness.Groups(s.tilesAcross(), 1)).By(harness.Groups(s.splits(), 1))
	c.Launch("multiply_sliced", over, s.a, s.bt, uint32(s.m), uint32(s.n), uint32(s.k), out,
		uint32(s.partSlabs*s.slab), harness.Scratch[float32](c, "parts", partFloats), lastgroup.Tickets(c, tiles))
	return nil
}
