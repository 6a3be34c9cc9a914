package stencil

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// A cpuPlan is one way to run cpu.cl.
type cpuPlan struct {
	problem
	core  cores.Core
	units int
	// fused counts the steps of a pass. The rows and the planes are cut into so many shares.
	fused, rowParts, planeParts int
}

// planCPU declares the working memory of cpu.cl, and returns its passes.
func planCPU(c *harness.Case, p problem) []pass {
	core, units := cores.Of[float32](c.Device()), c.Device().ComputeUnits
	given := cores.CountOrOpen(c, "FUSED")
	if given > 0 {
		given = c.Fit("FUSED", mostFused(p, core))
	}
	plan := fastestOnCPU(cpuPlan{problem: p, core: core, units: units}, c.DefinedSize("GROUPS_PER_UNIT")*units, min(given, p.steps))
	c.DefinedOr("FUSED", plan.fused)

	// An odd number of cache lines spreads the planes over the sets of the cache.
	const lineFloats = 16
	pitch := (harness.CeilDiv(min(plan.blockRows()+2*(plan.fused-1), p.ny)*p.nx, lineFloats) | 1) * lineFloats
	scratch, each := cores.ScratchForEach[float32](c, plan.rowParts*plan.planeParts, 3*(plan.fused-1)*pitch)
	over := harness.Groups(plan.rowParts, 1).By(harness.Groups(plan.planeParts, 1))
	return inPasses(p.steps, plan.fused, over, uint32(plan.blockRows()), uint32(pitch), scratch, each)
}

// mostFused returns the steps of which one row's planes, with their overlap, take a few times the cache.
func mostFused(p problem, core cores.Core) int {
	const caches, planesAndSides = 4, 3 * 2
	return max(int(math.Sqrt(float64(caches*core.Cache/(planesAndSides*p.nx)))), 1)
}

// fastestOnCPU completes a plan for up to that many work-groups, by the least estimate. fused is 0 if it is open.
func fastestOnCPU(plan cpuPlan, groups, fused int) (best cpuPlan) {
	const mostWorthTrying = 10
	fewest, most := 1, min(mostWorthTrying, plan.steps, mostFused(plan.problem, plan.core))
	if fused > 0 {
		fewest, most = fused, fused
	}
	least := math.Inf(1)
	for plan.fused = fewest; plan.fused <= most; plan.fused++ {
		for plan.rowParts = 1; plan.rowParts <= min(groups, plan.ny); plan.rowParts++ {
			for plan.planeParts = min(groups/plan.rowParts, plan.nz); plan.planeParts > 0; plan.planeParts /= 2 {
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
	groups := p.rowParts * p.planeParts
	cells := func(overlap int) float64 {
		return float64(harness.CeilDiv(groups, p.units) * harness.CeilDiv(rows, p.blockRows()) * min(p.blockRows()+overlap, p.ny) * min(planes+overlap, p.nz) * p.nx)
	}
	eachPass := perMoved*cells(2*p.fused) + cores.CyclesToWake(min(groups, p.units))
	return perUpdate*float64(p.steps)*cells(p.fused-1) + float64(harness.CeilDiv(p.steps, p.fused))*eachPass
}
