package sgemm

import (
	"cmp"
	"fmt"
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/product"
)

// The values of the cpu variant's define ALGORITHM.
const (
	inPlace = 1 // cpu_in_place.cl
	packed  = 2 // cpu_packed.cl
)

// extents are along C's rows, C's columns and the depth.
type extents struct{ rows, columns, depth int }

// cpuDefines are those of the cpu variant. Each is 0 if it is left to the driver.
type cpuDefines struct {
	tile                           product.GivenTile
	algorithm, band, depth, splits int
}

// A cpuPlan is one way to run cpu.cl.
type cpuPlan struct {
	given     cpuDefines
	core      cores.Core
	tile      product.RegisterTile
	algorithm int
	// swapped is set where the kernel gets B's transpose as A, and A as B's.
	swapped bool
	// whole is the product as the kernel sees it, and parts counts the shares that it is cut into.
	whole, parts extents
}

// launchOnCPU declares the cpu variant.
func (p problem) launchOnCPU(c *harness.Case, out floats) error {
	tile, err := product.GivenTo(c)
	if err != nil {
		return err
	}
	given := cpuDefines{
		tile: tile, algorithm: c.DefinedOr("ALGORITHM", 0),
		band: cores.CountOrOpen(c, "BAND"), depth: cores.CountOrOpen(c, "DEPTH"),
	}
	if given.algorithm < 0 || given.algorithm > packed {
		return fmt.Errorf("define ALGORITHM is %d, and must be 1 or 2, or 0 for the driver's choice", given.algorithm)
	}
	if cores.CountOrOpen(c, "SPLITS") > 0 {
		given.splits = c.Fit("SPLITS", min(p.k, mostSplits))
	}
	plan := p.planCPU(cores.Of[float32](c.Device()), c.Device().ComputeUnits, given)
	matrix.DefineReal[float32](c)
	plan.tile.Define(c)
	c.DefinedOr("ALGORITHM", plan.algorithm)
	c.DefinedOr("SPLITS", plan.parts.depth)
	c.Define("TRANSPOSED", plan.transposed())

	block := plan.block()
	kernel, a, bt := "multiply_in_place", p.a, p.bt
	if plan.algorithm == packed {
		kernel = "multiply_packed"
	}
	if plan.swapped {
		a, bt = bt, a
	}
	scratch, each := cores.ScratchForEach[float32](c, plan.groups(), plan.scratch())
	over := harness.Groups(plan.parts.rows, 1).By(harness.Groups(plan.parts.columns, 1)).By(harness.Groups(plan.parts.depth, 1))
	p.inParts(c, plan.parts.depth, out, func(to floats) {
		c.Launch(kernel, over, a, bt, uint32(plan.whole.rows), uint32(plan.whole.columns), uint32(p.k),
			[4]uint32{uint32(block.rows), uint32(block.columns), uint32(block.depth)}, to, scratch, each)
	})
	return nil
}

// planCPU returns the plan that is estimated to be fastest.
func (p problem) planCPU(core cores.Core, units int, given cpuDefines) (best cpuPlan) {
	least := math.Inf(1)
	for _, plan := range []cpuPlan{
		{algorithm: inPlace, whole: extents{p.m, p.n, p.k}},
		{algorithm: packed, whole: extents{p.m, p.n, p.k}},
		{algorithm: inPlace, whole: extents{p.n, p.m, p.k}, swapped: true},
	} {
		if plan.given, plan.core = given, core; given.algorithm != 0 && given.algorithm != plan.algorithm {
			continue
		}
		for _, plan.tile = range given.tile.Choices(core, plan.whole.rows, plan.whole.columns) {
			for _, plan.parts = range plan.cuts(units) {
				if cycles := plan.cycles(); cycles < least {
					best, least = plan, cycles
				}
			}
		}
	}
	return best
}

// cuts returns ways to give up to that many cores a share of at least one whole tile.
func (p cpuPlan) cuts(units int) (cuts []extents) {
	splits := max(p.given.splits, 1)
	units = max(units/splits, 1)
	// The parts of C take no more memory than the factors do.
	mostParts := min(p.whole.depth, (p.whole.rows+p.whole.columns)*p.whole.depth/(p.whole.rows*p.whole.columns))
	for down := 1; down <= min(units, p.whole.rows/p.tile.Rows()); down++ {
		for across := 1; across <= min(units/down, p.whole.columns/p.tile.Columns); across++ {
			cuts = append(cuts, extents{down, across, splits})
			for more := min(units/down/across, mostParts); more > 1 && p.given.splits == 0; more /= 2 {
				cuts = append(cuts, extents{down, across, more})
			}
		}
	}
	return cuts
}

// transposed reports whether the swapped factors give C in another layout. A single row has only one.
func (p cpuPlan) transposed() bool { return p.swapped && p.whole.columns > 1 }

func (p cpuPlan) groups() int { return p.parts.rows * p.parts.columns * p.parts.depth }

// share returns the largest work-group's, in whole tiles.
func (p cpuPlan) share() extents {
	return extents{
		cores.RoundUp(harness.CeilDiv(p.whole.rows, p.parts.rows), p.tile.Rows()),
		cores.RoundUp(harness.CeilDiv(p.whole.columns, p.parts.columns), p.tile.Columns),
		harness.CeilDiv(p.whole.depth, p.parts.depth),
	}
}

// block returns the kernel's argument of that name. What is used again takes half of the cache.
func (p cpuPlan) block() (block extents) {
	const (
		packedDepth, packedColumns = 384, 2048
		// A prefetcher follows this many lines at once. Short ones lie so close that more make one run.
		lines, nearby = 16, 4096
	)
	share, room := p.share(), p.core.Cache/2
	if p.algorithm == packed {
		block.depth = cores.Evenly(share.depth, cmp.Or(p.given.depth, packedDepth), 1)
		block.columns = cores.Evenly(share.columns, packedColumns, p.tile.Columns)
		block.rows = cores.Evenly(share.rows, room/block.depth, p.tile.Rows())
	} else {
		block.depth = cores.Evenly(share.depth, cmp.Or(p.given.depth, max(lines, nearby/max(p.whole.rows, p.whole.columns))), 1)
		block.columns = cores.Evenly(share.columns, max(int(math.Sqrt(float64(room))), room/share.rows), p.tile.Columns)
		block.rows = cores.Evenly(share.rows, room/block.columns, p.tile.Rows())
	}
	if p.given.band > 0 {
		block.rows = min(p.given.band, share.rows/p.tile.Rows()) * p.tile.Rows()
	}
	return block
}

// scratch counts the elements that a work-group packs, or else the sums that it keeps.
func (p cpuPlan) scratch() int {
	block := p.block()
	if p.algorithm == packed {
		return (block.rows + block.columns) * block.depth
	}
	return block.rows * block.columns
}

// cycles estimates the plan's time. It serves only to rank plans.
func (p cpuPlan) cycles() float64 {
	const (
		// For each element that is read from a factor, that is packed, and that is stored by itself.
		perRead, perPacked, perScattered = 0.1, 0.15, 1.5
		// For each vector of sums that leaves its register.
		perKept = 2
		// For each element of scratch, which starts outside the core's cache.
		perScratch = 0.9
		// For each line of A that is read in place, if a share has too little of it for the prefetcher to get going.
		perShortRun, page = 100, 1024
		// For a second launch, and for each element that it adds.
		addLaunch, perAdded = 30000, 0.5
	)
	share := p.share()
	tiles := float64(share.rows / p.tile.Rows() * (share.columns / p.tile.Columns))
	read := float64(share.rows+share.columns) * float64(share.depth)
	kept := float64(harness.CeilDiv(share.depth, p.block().depth) * p.tile.Vectors * p.tile.Columns)
	cycles := tiles*(float64(share.depth)*p.tile.StepCycles()+perKept*kept) + perRead*read + cores.CyclesToWake(p.groups())
	if p.algorithm == packed || share.depth > p.block().depth {
		cycles += perScratch * float64(p.scratch())
	}
	if p.algorithm == packed {
		cycles += perPacked * read
	} else if share.rows < page && p.whole.rows >= page {
		cycles += perShortRun * float64(share.depth)
	}
	if p.transposed() {
		cycles += perScattered * float64(share.rows*share.columns)
	}
	if p.parts.depth > 1 {
		cycles += addLaunch + perAdded*float64(p.whole.rows*p.whole.columns)
	}
	return cycles
}
