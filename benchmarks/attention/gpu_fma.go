package attention

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// A plainGroup is a work-group of gpu_fma.cl. Each of its teams has `lanes` work-items, and takes `keys` keys in a step.
type plainGroup struct {
	shape
	units, subgroupSize           int
	items, lanes, teamHeads, keys int
}

// plainGroups returns work-groups whose teams take as many queries and keys as their registers hold. A size of 0 leaves
// their size open.
func (s shape) plainGroups(d harness.Device, subgroupSize, size int, fewRegisters bool) (groups []workGroup) {
	const otherLocalBytes = 32
	g := plainGroup{shape: s, units: d.ComputeUnits, subgroupSize: min(subgroupSize, cores.PowerOfTwoIn(d.MaxGroupSize))}
	g.lanes = min(g.subgroupSize, cores.PowerOfTwoIn(2*s.eights()-1))
	g.keys = max(4/harness.CeilDiv(s.eights(), g.lanes), 1)
	g.teamHeads = cores.Evenly(s.grouped(), g.keys, 1)
	if fewRegisters {
		g.keys = 1
	}

	teamBytes := floatBytes * g.teamHeads * (s.partFloats() + g.keys*(g.lanes+2))
	largest := min(d.MaxGroupSize, (d.GrantedLocalMemory()-otherLocalBytes)/teamBytes*g.lanes)
	sizes := []int{256, 128, 64}
	if size > 0 {
		sizes = []int{size}
	}
	for _, g.items = range sizes {
		for g.items > largest {
			g.items /= 2
		}
		if g.items > 0 {
			groups = append(groups, g)
		}
	}
	return groups
}

func (g plainGroup) size() int  { return g.items }
func (g plainGroup) heads() int { return g.teamHeads }

// residentItems counts the work-items for which a compute unit has the registers.
func (g plainGroup) residentItems() int {
	if g.teamHeads == 1 {
		return 512
	}
	return 256
}

func (g plainGroup) resident() int { return g.units * max(g.residentItems()/g.items, 1) }

func (g plainGroup) define(c *harness.Case) (subgroupSize int) {
	c.Define("TEAM", g.lanes)
	c.Define("KEYS", g.keys)
	return g.subgroupSize
}

func (g plainGroup) microseconds(keys, splits, launches int) float64 {
	groups := g.sets(g.teamHeads) * splits
	time := float64(groups/g.resident()) * g.wave(g.resident(), keys)
	if rest := groups % g.resident(); rest > 0 {
		time += g.wave(rest, keys)
	}
	if splits == 1 {
		return time
	}
	const ticket, launch, eachPart = 1.5, 5, 0.06
	if launches == 2 {
		return time + launch + eachPart*float64(splits)/mergeWays
	}
	return time + ticket + eachPart*float64(splits*harness.CeilDiv(g.teamHeads*2*g.eights(), g.items))
}

// wave estimates the time of work-groups that run together. They wait for the latency of their steps, which grows with
// the work-items on a compute unit, and for the memory's bandwidth. The two overlap only in part.
func (g plainGroup) wave(groups, keys int) float64 {
	const start, stepAlone, stepWhenFull, bytesOfAUnit = 2, 0.6, 1.1, 30e3
	steps := harness.CeilDiv(keys, g.keys*max(g.items/g.lanes, 1))
	occupancy := float64(harness.CeilDiv(groups, g.units)*g.items) / float64(g.residentItems())
	latency := float64(steps) * (stepAlone + (stepWhenFull-stepAlone)*occupancy)
	bytes := float64(groups) * float64(keys*g.headSize*2*halfBytes)
	return start + math.Hypot(latency, bytes/bytesOfAUnit/float64(g.units))
}
