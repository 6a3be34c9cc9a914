package sgemm

import (
	"clsuite/harness"
	"clsuite/harness/kit/product"
)

// A slicedPlan is one way to run sliced.cl, whose defines it holds.
type slicedPlan struct {
	problem
	down, across, itemRows, itemColumns, slices, slab int
}

// slicedPlans returns those that the device can run, with at most the define MOST_SLICES.
func (p problem) slicedPlans(c *harness.Case) (plans []gpuPlan) {
	// The estimate holds for a few work-groups on each compute unit, and a short sum.
	const mostGroups, longestSum = 6, 2048
	d, mostSlices, stages := c.Device(), c.DefinedOr("MOST_SLICES", 0), c.DefinedSize("STAGES")
	for _, s := range []slicedPlan{
		{p, 16, 8, 8, 8, 2, 16}, // 128 × 64
		{p, 8, 12, 8, 4, 4, 32}, // 64 × 48
		{p, 16, 8, 4, 4, 2, 16}, // 64 × 32
		{p, 12, 8, 4, 4, 4, 32}, // 48 × 32
		{p, 8, 8, 4, 4, 2, 16},  // 32 × 32
		{p, 8, 8, 4, 4, 4, 32},  // 32 × 32
		{p, 4, 4, 4, 4, 8, 32},  // 16 × 16
	} {
		floats := max(stages*s.slab*(s.rows()+s.columns()), s.slices*s.rows()*s.columns())
		fits := s.groupSize() <= d.MaxGroupSize && floats*floatBytes <= d.GrantedLocalMemory() && stages >= 2
		if fits && s.slices <= mostSlices && s.groups(d.ComputeUnits) <= mostGroups && p.k <= longestSum {
			plans = append(plans, s)
		}
	}
	return plans
}

func (s slicedPlan) rows() int      { return s.down * s.itemRows }
func (s slicedPlan) columns() int   { return s.across * s.itemColumns }
func (s slicedPlan) groupSize() int { return s.down * s.across * s.slices }

// groups returns how many work-groups the busiest compute unit gets.
func (s slicedPlan) groups(units int) int {
	return harness.CeilDiv(harness.CeilDiv(s.m, s.rows())*harness.CeilDiv(s.n, s.columns()), units)
}

func (s slicedPlan) microseconds(units int) float64 {
	const (
		// For the launch, and for each work-group after the first.
		launch, perGroup = 3.54, 0.0327
		// In cycles: for a warp's multiplication and its read of local memory, for a copied float, and for a slab's barrier.
		perMultiplied, perRead, perCopied, perSlab = 0.289, 0.113, 0.0748, 180
		// In cycles, for each slice's share of an element, and for storing the element.
		perAdded, perStored = 0.156, 0.0203
	)
	groups, steps := float64(s.groups(units)), float64(s.slab/s.slices)
	sums, warps := float64(s.itemRows*s.itemColumns), float64(harness.CeilDiv(s.groupSize(), warpSize))
	working := warps*steps*(perMultiplied*sums+perRead*float64(s.itemRows+s.itemColumns)) +
		perCopied*float64(s.slab*(s.rows()+s.columns()))
	cycles := float64(harness.CeilDiv(s.k, s.slab))*(groups*working+perSlab) +
		groups*float64(s.rows()*s.columns())*(perAdded*float64(s.slices)+perStored)
	return launch + perGroup*(groups-1) + cycles/product.CyclesPerMicrosecond
}

func (s slicedPlan) launch(c *harness.Case, out floats) error {
	c.DefinedOr("WGS", s.groupSize())
	c.Define("ITEMS_DOWN", s.down)
	c.DefinedOr("ITEMS_ACROSS", s.across)
	c.DefinedOr("ITEM_ROWS", s.itemRows)
	c.DefinedOr("ITEM_COLUMNS", s.itemColumns)
	c.Define("TILE_SLICES", s.slices)
	c.DefinedOr("DEPTH", s.slab)
	c.DefinedOr("SPLITS", 1)
	over := harness.Groups(harness.CeilDiv(s.m, s.rows()), s.groupSize()).By(harness.Groups(harness.CeilDiv(s.n, s.columns()), 1))
	c.Launch("multiply_sliced", over, s.a, s.bt, uint32(s.m), uint32(s.n), uint32(s.k), out)
	return nil
}
