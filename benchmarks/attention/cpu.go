package attention

import (
	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

func (p problem) launchCPU(c *harness.Case) {
	lanes := 8
	if cores.Of[float32](c.Device()).Lanes == 16 && p.headSize%16 == 0 {
		lanes = 16
	}
	// A block's keys and values should both fit the first-level cache.
	const blockHalves, largestBlock = 6 << 10, 256
	c.DefinedOr("BLOCK", min(cores.RoundUp(harness.CeilDiv(blockHalves, p.headSize), lanes), largestBlock))
	block, heads := c.Fit("BLOCK", largestBlock), p.headsOfAPass(lanes/2)
	slots := cores.PowerOfTwoIn(2*heads - 1)
	c.Define("LANES", lanes)
	c.Define("HEADS", heads)
	c.Define("SLOTS", slots)

	units := c.Device().ComputeUnits
	s := p.split(c, p.evenSplits(units), block)
	groups := min(units, p.caches()*s.splits)
	passFloats := 2*heads*8*p.eights() + 3*lanes + cores.RoundUp(block*slots, lanes)
	scratch, each := cores.ScratchForEach[float32](c, groups, harness.CeilDiv(p.grouped(), heads)*passFloats)
	merge := s.defineMerge(c, 1)
	c.Launch("attend", harness.Groups(groups, 1), append(s.arguments(), uint32(p.caches()), scratch, each)...)
	s.launchMerge(c, merge)
}

// headsOfAPass returns how many queries cpu.cl takes together. A pass costs about one query more than it has, or two
// if it has more than four. The last pass is filled up.
func (s shape) headsOfAPass(most int) int {
	cost := func(heads int) int { return harness.CeilDiv(s.grouped(), heads) * (heads + harness.CeilDiv(heads, 4)) }
	best := 1
	for heads := 2; heads <= most; heads++ {
		if cost(heads) < cost(best) {
			best = heads
		}
	}
	return best
}

// evenSplits returns the number of splits that leaves the busiest core the least work. More splits must gain a few
// percent to pay for their merge, which a short split never does.
func (s shape) evenSplits(units int) int {
	const leastHalves, leastGain = 1 << 17, 0.03
	busiest := func(splits int) float64 { return float64(harness.CeilDiv(s.caches()*splits, units)) / float64(splits) }
	best := 1
	for splits := 2; splits <= min(units, harness.CeilDiv(s.context*s.headSize, leastHalves)); splits++ {
		if busiest(splits) < (1-leastGain)*busiest(best) {
			best = splits
		}
	}
	return best
}
