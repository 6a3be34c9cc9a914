package attention

import (
	"fmt"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

func (p problem) launchCPU(c *harness.Case) error {
	const largestBlock = 256
	block := c.Fit("BLOCK", largestBlock)
	if block%8 != 0 {
		return fmt.Errorf("define BLOCK is %d, and must be a multiple of 8", block)
	}
	heads := p.headsOfAPass()
	c.Define("HEADS", heads)
	lanes := 8
	if cores.Of[float32](c.Device()).Lanes == 16 && p.headSize%16 == 0 {
		lanes = 16
	}
	c.Define("LANES", lanes)

	// A few splits for each core even out their speeds. A short split would not pay for its merge.
	const splitsForEachCore, leastHalves = 4, 1 << 17
	units := c.Device().ComputeUnits
	s := p.split(c, min(harness.CeilDiv(splitsForEachCore*units, p.caches()),
		harness.CeilDiv(p.context*p.headSize, leastHalves)), block)
	groups := min(units, p.caches()*s.splits)
	scratch, each := cores.ScratchForEach[float32](c, groups, cores.RoundUp(p.grouped(), heads)*(16*p.eights()+16))
	merge := s.defineMerge(c, 1)
	c.Launch("attend", harness.Groups(groups, 1), append(s.arguments(), uint32(p.caches()), scratch, each)...)
	s.launchMerge(c, merge)
	return nil
}

// headsOfAPass returns how many queries cpu.cl takes together. A pass costs about one query more than it has, and the
// last one is filled up.
func (s shape) headsOfAPass() int {
	cost := func(heads int) int { return harness.CeilDiv(s.grouped(), heads) * (heads + 1) }
	best := 4
	for _, heads := range []int{2, 1} {
		if cost(heads) < cost(best) {
			best = heads
		}
	}
	return best
}
