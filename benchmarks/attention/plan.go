package attention

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// All splits but the last have a multiple of this many keys.
const splitMultiple = 16

// A plan is how gpu.cl is launched.
type plan struct{ groupSize, splits, launches int }

// A planner estimates the time of each plan. Its constants are fitted to an H200.
type planner struct {
	shape
	team        team
	units       int
	deviceFence bool
}

// fastest returns the best plan with one of these sizes of work-group. Among equals it takes the first.
func (p planner) fastest(groupSizes []int) (best plan) {
	const mostWaves = 4
	least := math.Inf(1)
	for _, size := range groupSizes {
		for splits := 1; splits <= 1+mostWaves*p.resident(size)/p.sets(p.team); splits++ {
			for _, launches := range []int{1, 2} {
				candidate := plan{size, splits, launches}
				if time := p.microseconds(candidate); time < least && (launches == 2 || p.deviceFence) {
					best, least = candidate, time
				}
			}
		}
	}
	return best
}

// resident counts the work-groups that run at once.
func (p planner) resident(groupSize int) int { return p.units * max(p.team.residentItems/groupSize, 1) }

func (p planner) microseconds(candidate plan) float64 {
	keys := cores.RoundUp(harness.CeilDiv(p.context, candidate.splits), splitMultiple)
	splits := harness.CeilDiv(p.context, keys)
	groups, resident := p.sets(p.team)*splits, p.resident(candidate.groupSize)
	time := float64(groups/resident) * p.wave(resident, candidate.groupSize, keys)
	if rest := groups % resident; rest > 0 {
		time += p.wave(rest, candidate.groupSize, keys)
	}
	if splits == 1 {
		return time
	}
	const ticket, launch, eachPart, mergeWays = 1.5, 5, 0.06, 8
	if candidate.launches == 2 {
		return time + launch + eachPart*float64(splits)/mergeWays
	}
	return time + ticket + eachPart*float64(splits*harness.CeilDiv(p.team.heads*2*p.eights(), candidate.groupSize))
}

// wave estimates the time of work-groups that run together. They wait for the latency of their steps, which grows with
// the work-items on a compute unit, and for the memory's bandwidth. The two overlap only in part.
func (p planner) wave(groups, groupSize, keys int) float64 {
	const start, stepAlone, stepWhenFull, bytesOfAUnit = 2, 0.6, 1.1, 30e3
	steps := harness.CeilDiv(keys, p.team.keys*max(groupSize/p.team.lanes, 1))
	occupancy := float64(harness.CeilDiv(groups, p.units)*groupSize) / float64(p.team.residentItems)
	latency := float64(steps) * (stepAlone + (stepWhenFull-stepAlone)*occupancy)
	bytes := float64(groups) * float64(keys*p.headSize*4)
	return start + math.Hypot(latency, bytes/bytesOfAUnit/float64(p.units))
}
