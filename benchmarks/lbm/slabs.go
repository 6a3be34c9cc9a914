package lbm

import (
	"runtime"

	"clsuite/benchmarks/internal/fence"
	"clsuite/harness"
)

// launchSlabs declares all the steps of cpu.cl. slabs.cl explains how the cores share them.
func (p problem) launchSlabs(c *harness.Case, lanes int, lattice *harness.Buffer[float32], layout [4]int32, kinds *harness.Buffer[uint8]) {
	const (
		// A core fetches cache lines in pairs.
		progressWords = 32
		// A smaller slab takes less time than handing its edges to the next core.
		fewestCells = 256
		// part_start in blocks/index.cl takes this many on any device.
		mostSlabs = 1<<16 - 1
	)
	vectors, each := harness.CeilDiv(p.cells(), lanes), c.Fit("SLABS_PER_UNIT", mostSlabs)
	most := min(harness.CeilDiv(p.cells(), fewestCells), mostSlabs)
	// A work-group that waits would keep the one that it waits for off a core that they share.
	// A runtime may count cores that taskset or a container's quota withholds, which Go does not.
	groups := min(c.Device().ComputeUnits, runtime.GOMAXPROCS(0), harness.CeilDiv(most, each))
	slabs := min(groups*each, most)
	reach := harness.CeilDiv(p.nx*p.ny+p.nx, vectors/slabs*lanes)

	c.DefinedSize("PATIENCE")
	c.Define("CORES", groups)
	c.Define("PROGRESS_WORDS", progressWords)
	fence.Use(c)
	progress := harness.Scratch[uint32](c, "progress", slabs*progressWords)
	c.Launch("clear_progress", harness.Groups(1, 1), progress, uint32(slabs))
	c.Launch("advance_slabs", harness.Groups(groups, 1), lattice, layout, kinds, uint32(vectors), uint32(p.steps),
		progress, uint32(slabs), uint32(reach))
}
