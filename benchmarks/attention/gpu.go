package attention

import (
	"fmt"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/fence"
	"clsuite/harness/kit/lastgroup"
	"clsuite/harness/kit/mma"
	"clsuite/harness/kit/subgroup"
)

// A team is the work-items that keep one running softmax in gpu.cl.
type team struct {
	lanes, subgroupSize int
	// A team takes this many queries, and this many keys in a step.
	heads, keys  int
	scratchBytes int
	// A compute unit has the registers for this many work-items.
	residentItems int
}

func (p problem) launchGPU(c *harness.Case) error {
	const mergeWays, otherLocalBytes = 8, 32
	d := c.Device()
	t, err := p.formTeam(c)
	if err != nil {
		return err
	}
	teamBytes := t.heads*p.partFloats()*4 + t.scratchBytes
	largest := min(d.MaxGroupSize, (d.GrantedLocalMemory()-otherLocalBytes)/teamBytes*t.lanes)
	sizes := []int{256, 128, 64}
	if size := cores.CountOrOpen(c, "WGS"); size > 0 {
		sizes = []int{size}
	}
	for i := range sizes {
		for sizes[i] > max(largest, 1) {
			sizes[i] /= 2
		}
	}
	best := planner{p.shape, t, d.ComputeUnits, fence.Certain(d)}.fastest(sizes)

	c.DefinedOr("WGS", best.groupSize)
	size := c.Fit("WGS", largest)
	if lanes := subgroup.Use(c, t.subgroupSize, size); size%lanes != 0 || lanes < t.lanes {
		return fmt.Errorf("define WGS is %d, and must be a multiple of the sub-group's size, %d", size, t.subgroupSize)
	}
	launches := c.DefinedOr("LAUNCHES", best.launches)
	if launches != 1 && launches != 2 {
		return fmt.Errorf("define LAUNCHES is %d, and must be 0, 1 or 2", launches)
	}
	c.Define("TEAM", t.lanes)
	c.Define("HEADS", t.heads)
	c.Define("KEYS", t.keys)

	s := p.split(c, best.splits, splitMultiple)
	sets, merge := p.sets(t), s.defineMerge(c, mergeWays)
	c.Launch("attend", harness.Groups(sets*s.splits, size), append(s.arguments(), lastgroup.Tickets(c, sets))...)
	if launches == 2 {
		s.launchMerge(c, merge)
	}
	return nil
}

// sets counts the work-groups for one split of every cache.
func (s shape) sets(t team) int { return s.caches() * harness.CeilDiv(s.grouped(), t.heads) }

// formTeam gives a team as many queries and keys as its registers hold.
func (s shape) formTeam(c *harness.Case) (t team, err error) {
	const largestForMatrixUnits = 256
	// gpu_fma.cl needs about this many registers to take several keys in a step.
	const plainRegisters = 192
	d := c.Device()
	// For a lone query, plain multiply-adds are faster if they leave no lane idle.
	lone := s.grouped() == 1 && s.headSize == cores.PowerOfTwoIn(s.headSize)
	matrixUnits, err := mma.Chosen(c, s.headSize <= largestForMatrixUnits && !lone)
	if err != nil {
		return t, err
	}
	t.residentItems = 256
	if matrixUnits {
		if d.MaxGroupSize < mma.Lanes {
			c.Skip("the matrix units need work-groups of %d", mma.Lanes)
		}
		t.lanes, t.subgroupSize, t.scratchBytes = mma.Lanes, mma.Lanes, mma.Lanes*mma.ScratchBytes(d)
		t.heads, t.keys = s.matrixStep()
		return t, nil
	}

	if t.subgroupSize, err = subgroup.Size(c); err != nil {
		return t, err
	}
	fewRegisters := d.Registers(t.subgroupSize) < plainRegisters
	if fewRegisters && c.Defined("SUBGROUP_SIZE") == 0 && d.MinSubgroupSize > 0 {
		// Fewer lanes share the thread's registers, so fewer of those hold addresses.
		t.subgroupSize = min(t.subgroupSize, max(cores.PowerOfTwoIn(d.MinSubgroupSize), 8))
	}
	t.subgroupSize = min(t.subgroupSize, cores.PowerOfTwoIn(d.MaxGroupSize))
	t.lanes = min(t.subgroupSize, cores.PowerOfTwoIn(2*s.eights()-1))
	t.keys = max(4/harness.CeilDiv(s.eights(), t.lanes), 1)
	t.heads = cores.Evenly(s.grouped(), t.keys, 1)
	if fewRegisters {
		t.keys = 1
	}
	t.scratchBytes = t.heads * t.keys * (t.lanes + 2) * 4
	if t.heads == 1 {
		t.residentItems *= 2
	}
	return t, nil
}

// matrixStep returns the most queries and keys that a warp of gpu_mma.cl can take without register spills.
func (s shape) matrixStep() (heads, keys int) {
	if s.headSize > 128 {
		return cores.Evenly(s.grouped(), 8, 1), 16
	}
	heads = cores.Evenly(s.grouped(), 16, 1)
	if s.headSize <= 80 || s.headSize <= 96 && heads <= 8 {
		return heads, 32
	}
	return heads, 16
}
