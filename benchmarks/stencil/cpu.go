package stencil

import (
	"math"

	"clsuite/benchmarks/internal/cores"
	"clsuite/harness"
)

// A cpuPlan is one way to run cpu.cl.
type cpuPlan struct {
	problem
	core cores.Core
	// fused counts the steps of a pass. The rows and the planes are cut into so many shares.
	fused, rowParts, planeParts int
}

// planCPU declares the working memory of cpu.cl, and returns its passes.
func planCPU(c *harness.Case, p problem) []pass {
	const mostFused = 64
	given := cores.CountOrOpen(c, "FUSED")
	if given > 0 {
		given = c.Fit("FUSED", mostFused)
	}
	plan := fastestOnCPU(p, cores.Of[float32](c.Device()), c.DefinedSize("GROUPS_PER_UNIT")*c.Device().ComputeUnits, min(given, p.steps))
	c.DefinedOr("FUSED", plan.fused)

	// An odd number of cache lines spreads the planes over the sets of the cache.
	const lineFloats = 16
	pitch := (harness.CeilDiv(min(plan.blockRows()+2*(plan.fused-1), p.ny)*p.nx, lineFloats) | 1) * lineFloats
	scratch, each := cores.ScratchForEach[float32](c, plan.rowParts*plan.planeParts, 3*(plan.fused-1)*pitch)
	over := harness.Groups(plan.rowParts, 1).By(harness.Groups(plan.planeParts, 1))
	return inPasses(p.steps, plan.fused, over, uint32(plan.blockRows()), uint32(pitch), scratch, each)
}

// fastestOnCPU returns the plan, for up to that many work-groups, with the least estimate. fused is 0 if it is open.
func fastestOnCPU(p problem, core cores.Core, groups, fused int) (best cpuPlan) {
	const mostWorthTrying = 10
	fewest, most := 1, min(mostWorthTrying, p.steps)
	if fused > 0 {
		fewest, most = fused, fused
	}
	plan, least := cpuPlan{problem: p, core: core}, math.Inf(1)
	for plan.fused = fewest; plan.fused <= most; plan.fused++ {
		for plan.rowParts = 1; plan.rowParts <= min(groups, p.ny); plan.rowParts++ {
			for plan.planeParts = min(groups/plan.rowParts, p.nz); plan.planeParts > 0; plan.planeParts /= 2 {
				if cycles := plan.cycles(); cycles < least {
					best, least = plan, cycles
				}
			}
		}
	}
	return best
}

// blockRows returns as many as let three planes of each step, with their overlap, take half of the cache.
func (p cpuPlan) blockRows() int {
	return cores.Evenly(harness.CeilDiv(p.ny, p.rowParts), p.core.Cache/2/(3*p.fused*p.nx)-p.fused, 1)
}

// cycles estimates the plan's time. It serves only to rank plans.
func (p cpuPlan) cycles() float64 {
	// For each cell that is updated, and that a pass brings from memory and back.
	const perUpdate, perMoved = 0.3, 0.8
	rows, planes := harness.CeilDiv(p.ny, p.rowParts), harness.CeilDiv(p.nz, p.planeParts)
	cells := func(overlap int) float64 {
		return float64(harness.CeilDiv(rows, p.blockRows()) * min(p.blockRows()+overlap, p.ny) * min(planes+overlap, p.nz) * p.nx)
	}
	eachPass := perMoved*cells(2*p.fused) + cores.CyclesToWake(p.rowParts*p.planeParts)
	return perUpdate*float64(p.steps)*cells(p.fused-1) + float64(harness.CeilDiv(p.steps, p.fused))*eachPass
}
