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

const halfBytes, floatBytes, mergeWays = 2, 4, 8

func (p problem) launchGPU(c *harness.Case) error {
	groups, err := p.workGroups(c)
	if err != nil {
		return err
	}
	if len(groups) == 0 {
		c.Skip("no work-group with the given defines suits this device")
	}
	best := p.fastest(groups, fence.Certain(c.Device()))

	c.DefinedOr("WGS", best.size())
	size, wantedLanes := c.Fit("WGS", best.size()), best.define(c)
	if lanes := subgroup.Use(c, wantedLanes, size); size%lanes != 0 || lanes < min(c.Defined("TEAM"), wantedLanes) {
		return fmt.Errorf("define WGS is %d, and must be a multiple of the sub-group's size, %d", size, wantedLanes)
	}
	launches := c.DefinedOr("LAUNCHES", best.launches)
	if launches != 1 && launches != 2 {
		return fmt.Errorf("define LAUNCHES is %d, and must be 0, 1 or 2", launches)
	}
	c.Define("HEADS", best.heads())

	s := p.split(c, best.splits, splitMultiple)
	sets, merge := p.sets(best.heads()), s.defineMerge(c, mergeWays)
	c.Launch("attend", harness.Groups(sets*s.splits, size), append(s.arguments(), lastgroup.Tickets(c, sets))...)
	if launches == 2 {
		s.launchMerge(c, merge)
	}
	return nil
}

// workGroups returns those that the defines PRODUCT and WGS leave to choose from.
func (s shape) workGroups(c *harness.Case) ([]workGroup, error) {
	const largestForMatrixUnits = 256
	// For a lone query with the largest head, plain multiply-adds are faster.
	suits := s.headSize < largestForMatrixUnits || s.headSize == largestForMatrixUnits && s.grouped() > 1
	matrixUnits, err := mma.Chosen(c, suits)
	if err != nil {
		return nil, err
	}
	size := cores.CountOrOpen(c, "WGS")
	if matrixUnits {
		return s.stagings(c.Device(), size), nil
	}
	subgroupSize, err := subgroup.Size(c)
	if err != nil {
		return nil, err
	}
	// gpu_fma.cl needs about this many registers to take several keys in a step.
	const plainRegisters = 192
	d := c.Device()
	fewRegisters := d.Registers(subgroupSize) < plainRegisters
	if fewRegisters && c.Defined("SUBGROUP_SIZE") == 0 && d.MinSubgroupSize > 0 {
		// Fewer lanes share the thread's registers, so fewer of those hold addresses.
		subgroupSize = min(subgroupSize, max(cores.PowerOfTwoIn(d.MinSubgroupSize), 8))
	}
	return s.plainGroups(d, subgroupSize, size, fewRegisters), nil
}
