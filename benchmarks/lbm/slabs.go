package lbm

import (
	"runtime"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/fence"
)

// launchSlabs declares cpu.cl. slabs.cl explains how the cores share the work.
func launchSlabs(c *harness.Case, in input, velocity *harness.Buffer[float32]) {
	const (
		// A core fetches cache lines in pairs.
		progressWords = 32
		// A smaller slab takes less time than handing its edges to the next core.
		fewestCells = 256
	)
	lanes := c.Fit("LANES", widestVector)
	vectors, each := harness.CeilDiv(in.cells(), lanes), c.Fit("SLABS_PER_UNIT", cores.MostParts)
	most := min(harness.CeilDiv(in.cells(), fewestCells), cores.MostParts)
	// A work-group that waits would keep the one that it waits for off a core that they share.
	// A runtime may count cores that taskset or a container's quota withholds, which Go does not.
	groups := min(c.Device().ComputeUnits, runtime.GOMAXPROCS(0), harness.CeilDiv(most, each))
	slabs := min(groups*each, most)
	reach := harness.CeilDiv(in.furthestNeighbour(), vectors/slabs*lanes)

	c.DefinedSize("PATIENCE")
	c.Define("CORES", groups)
	c.Define("PROGRESS_WORDS", progressWords)
	fence.Use(c)
	progress := harness.Scratch[uint32](c, "progress", slabs*progressWords)
	c.Launch("clear_progress", harness.Groups(1, 1), progress, uint32(slabs))
	layout, stride := in.layout(lanes, lineFloats)
	args := []any{
		harness.Scratch[float32](c, "lattice", directions*stride), layout, harness.Scratch[uint8](c, "kinds", vectors*lanes),
		in.obstacles, [4]int32{int32(in.nx), int32(in.ny), int32(in.nz)}, uint32(in.steps),
		velocity, progress, uint32(slabs), uint32(reach),
	}
	if groups == 1 || c.Device().DeviceFence {
		c.Launch("simulate", harness.Groups(groups, 1), args...)
		return
	}
	c.Define("LAUNCH_EACH_STEP", true)
	// Setting the fluid at rest and measuring it are steps too.
	for step := range in.steps + 2 {
		c.Launch("simulate", harness.Groups(groups, 1).From(step), args...)
	}
}
