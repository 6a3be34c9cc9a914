package sgemm

import (
	"math"

	"clsuite/benchmarks/internal/product"
	"clsuite/harness"
)

// Up to this many rows or columns, reading the larger factor takes longer than multiplying it.
const thinnest = 8

// launchByShape declares the gpu variant. It picks what the defines leave open, from the sizes and the device.
func (p problem) launchByShape(c *harness.Case, out floats) error {
	switch units := c.Device().ComputeUnits; {
	case c.Defined("THIN_LANES") != 0 || !product.Given(c) && min(p.m, p.n) <= thinnest:
		p.launchThin(c, p.planThin(units), out)
		return nil
	case product.Given(c):
		product.Largest().Use(c)
		c.DefinedOr("SPLITS", 1)
	default:
		tile, splits := p.planTiles(units, c.DefinedSize("DEPTH"))
		tile.Use(c)
		c.DefinedOr("SPLITS", splits)
	}
	return p.launchTiles(c, out)
}

// planTiles returns the tile, and the parts of the depth, that are estimated to be fastest.
func (p problem) planTiles(units, slab int) (best product.Tile, bestSplits int) {
	const (
		mostGroupsPerUnit, fewestSlabs = 6, 2
		// What add_parts takes, in microseconds: to be launched, and for each element of each part.
		addLaunch, addElement = 5, 1.3e-6
	)
	slabs, least := harness.CeilDiv(p.k, slab), math.Inf(1)
	for _, tile := range product.Tiles() {
		tiles := harness.CeilDiv(p.m, tile.Rows()) * harness.CeilDiv(p.n, tile.Columns())
		unaligned := float64(min(p.m%product.Run, 1)*tile.Rows()+min(p.n%product.Run, 1)*tile.Columns()) / float64(tile.Rows()+tile.Columns())
		for groupsPerUnit := range mostGroupsPerUnit + 1 {
			splits := max(min(groupsPerUnit*units/tiles, slabs/fewestSlabs), 1)
			cycles := tile.Cycles(units, tiles*splits, harness.CeilDiv(slabs, splits)*slab, unaligned)
			if splits > 1 {
				cycles += (addLaunch + addElement*float64(splits*p.m*p.n)) * product.CyclesPerMicrosecond
			}
			if cycles < least {
				best, bestSplits, least = tile, splits, cycles
			}
		}
	}
	return best, bestSplits
}

// A thinPlan holds the defines of thin.cl.
type thinPlan struct{ groupSize, lanes, columns, loads, splits int }

// planThin gives every compute unit work-items enough to keep its loads in flight.
func (p problem) planThin(units int) thinPlan {
	const (
		smallGroup, largeGroup, itemsPerUnit = 256, 1024, 512
		// A work-group's sums, in vectors of 4, fill 32 KiB.
		mostSums = 2048
		// Fewer lanes would read less than two sectors of memory from each line.
		fewestLanes = 4
		// A second launch takes about as long as this many rounds of loads.
		roundsPerLaunch = 8
	)
	runs := harness.CeilDiv(max(p.m, p.n), product.Run)
	t := thinPlan{groupSize: largeGroup, lanes: 1, columns: min(p.m, p.n, thinnest), loads: 4, splits: 1}
	for t.groupSize*t.columns > mostSums {
		t.groupSize /= 2
	}
	wanted := units * max(itemsPerUnit/t.groupSize, 1)
	// Nearly enough groups are better than twice as many.
	for t.lanes < min(fewestLanes, runs) || t.lanes < smallGroup && 10*harness.CeilDiv(runs, 2*t.lanes) >= 9*wanted && t.lanes < runs {
		t.lanes *= 2
	}
	// Slices that would find little to do only lengthen the sum at the end.
	for t.groupSize > smallGroup && (t.groupSize/t.lanes*t.loads >= 2*p.k || t.lanes == smallGroup) {
		t.groupSize /= 2
	}
	if rounds := harness.CeilDiv(p.k, t.groupSize/t.lanes*t.loads); rounds > roundsPerLaunch {
		splits := min(max(wanted/harness.CeilDiv(runs, t.lanes), 1), rounds)
		if rounds-rounds/splits > roundsPerLaunch {
			t.splits = splits
		}
	}
	return t
}
