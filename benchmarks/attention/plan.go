package attention

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// All splits but the last have a multiple of this many keys.
const splitMultiple = 16

// A workGroup is one way to arrange the work-items of gpu.cl.
type workGroup interface {
	// size counts its work-items, and heads the queries that it takes.
	size() int
	heads() int
	// resident counts the work-groups that the device runs at once.
	resident() int
	// microseconds estimates the time with splits of this many keys. It serves only to rank plans, and its constants
	// are fitted to an H200.
	microseconds(keys, splits, launches int) float64
	// define declares the defines that shape its teams.
	define(c *harness.Case) (subgroupSize int)
}

// A plan is how gpu.cl is launched.
type plan struct {
	workGroup
	splits, launches int
}

// sets counts the work-groups for one split of every cache, if each takes this many queries.
func (s shape) sets(heads int) int { return s.caches() * harness.CeilDiv(s.grouped(), heads) }

// fastest returns the best plan with one of these work-groups. Among equals it takes the first.
func (s shape) fastest(groups []workGroup, deviceFence bool) (best plan) {
	const mostWaves = 4
	least := math.Inf(1)
	for _, g := range groups {
		for wanted := 1; wanted <= 1+mostWaves*g.resident()/s.sets(g.heads()); wanted++ {
			keys := cores.RoundUp(harness.CeilDiv(s.context, wanted), splitMultiple)
			for _, launches := range []int{1, 2} {
				time := g.microseconds(keys, harness.CeilDiv(s.context, keys), launches)
				if time < least && (launches == 2 || deviceFence) {
					best, least = plan{g, wanted, launches}, time
				}
			}
		}
	}
	return best
}
