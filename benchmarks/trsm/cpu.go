package trsm

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/product"
)

// A cpuPlan is one way to run cpu.cl.
type cpuPlan struct {
	core    cores.Core
	inBands bool
	// tile has right-hand sides as its rows.
	tile           product.RegisterTile
	n, rhs, groups int
}

// launchOnCPU declares the cpu variant, for a lower triangle.
func launchOnCPU[T matrix.Real](c *harness.Case, s system[T], x *harness.Buffer[T]) error {
	given, err := product.GivenTo(c)
	if err != nil {
		return err
	}
	plan := planCPU(cores.Of[T](c.Device()), c.Device().ComputeUnits, s.a.N, s.rhs, given)
	matrix.DefineReal[T](c)
	plan.tile.Define(c)
	c.Define("IN_BANDS", plan.inBands)

	// An odd number of vectors spreads lines over the sets of the cache.
	pitchOf := func(length int) int { return (harness.CeilDiv(length, plan.core.Lanes) | 1) * plan.core.Lanes }
	kernel, scratchEach, sizes := "solve_bands", plan.share()*pitchOf(plan.n), []any{uint32(pitchOf(plan.n))}
	if !plan.inBands {
		block, width := plan.block(), plan.width(cores.CountOrOpen(c, "SLIVERS"))
		kernel, scratchEach = "solve_slivers", block*pitchOf(block)+width*plan.n
		sizes = []any{uint32(width), uint32(block), uint32(pitchOf(block))}
	}
	scratch, each := cores.ScratchForEach[T](c, plan.groups, scratchEach)
	args := []any{s.a.Buffer, s.a.View.Arg(c), int32(plan.n), matrix.Flag(s.a.Unit), s.alpha, s.b, x, s.view.Arg(c), uint32(s.rhs), scratch, each}
	c.Stage("solve")
	c.Launch(kernel, harness.Groups(plan.groups, 1), append(args, sizes...)...)
	return nil
}

// planCPU returns the plan that is estimated to be fastest.
func planCPU(core cores.Core, units, n, rhs int, given product.GivenTile) (best cpuPlan) {
	var plans []cpuPlan
	// Bands keep all of a share in memory at once, so they are for a few only.
	if given == (product.GivenTile{}) && rhs <= units*core.Lanes {
		plans = append(plans, cpuPlan{inBands: true, tile: product.RegisterTile{Lanes: core.Lanes, Vectors: 1, Columns: 1}})
	}
	// The kernel has a general register for each column's place in L.
	const mostColumns = 8
	// A sliver may overhang the right-hand sides. The columns do not follow n, so that few programs are built.
	for _, tile := range given.Choices(core, max(cores.RoundUp(rhs, core.Lanes), given.Rows), max(mostColumns, given.Columns)) {
		plans = append(plans, cpuPlan{tile: tile})
	}
	least := math.Inf(1)
	for _, plan := range plans {
		plan.core, plan.n, plan.rhs = core, n, rhs
		for plan.groups = 1; plan.groups <= min(units, harness.CeilDiv(rhs, plan.together())); plan.groups++ {
			if cycles := plan.cycles(); cycles < least {
				best, least = plan, cycles
			}
		}
	}
	return best
}

// together returns how many right-hand sides are solved as one.
func (p cpuPlan) together() int {
	if p.inBands {
		return 1
	}
	return p.tile.Rows()
}

// share returns the most right-hand sides that a work-group has, with those that fill its last sliver.
func (p cpuPlan) share() int { return cores.RoundUp(harness.CeilDiv(p.rhs, p.groups), p.together()) }

// block returns the lines of a block of L, which takes a quarter of the cache.
func (p cpuPlan) block() int {
	return cores.Evenly(p.n, int(math.Sqrt(float64(p.core.Cache/4))), p.tile.Columns)
}

// width returns the right-hand sides of a panel. slivers, unless it is 0, counts them in slivers.
func (p cpuPlan) width(slivers int) int {
	if slivers > 0 {
		return min(slivers, p.share()/p.tile.Rows()) * p.tile.Rows()
	}
	return cores.Evenly(p.share(), p.core.Cache/2/p.block(), p.tile.Rows())
}

// cycles estimates the plan's time. It serves only to rank plans.
func (p cpuPlan) cycles() float64 {
	const (
		// For each vector of L that is read, that a right-hand side uses, and that is copied.
		perRead, perUse, perStaged = 2, 1.5, 5
		// For each unknown of a right-hand side, or of a sliver.
		perUnknown = 25
	)
	elements, passes := float64(p.n)*float64(p.n)/2, float64(p.share()/p.together())
	vectors, cycles := elements/float64(p.core.Lanes), passes*perUnknown*float64(p.n)+cores.CyclesToWake(p.groups)
	if p.inBands {
		return cycles + (perRead+passes*perUse)*vectors
	}
	return cycles + passes*elements/float64(p.tile.Columns)*p.tile.StepCycles() + perStaged*vectors*float64(harness.CeilDiv(p.share(), p.width(0)))
}
