package attention

import (
	"clsuite/harness"
	"clsuite/harness/kit/mma"
	"clsuite/harness/kit/overlap"
)

// A staging is a work-group of gpu_mma.cl, whose defines it holds.
type staging struct {
	shape
	device                                    harness.Device
	warpHeads, teamWarps, teams, keys, stages int
}

// stagings returns the work-groups that suit the shape and fit the device. A size of 0 leaves their size open.
func (s shape) stagings(d harness.Device, size int) (groups []workGroup) {
	const usualStages, fewestStages = 3, 2
	// Two stages, or a lone warp, hide little latency. They are for devices with little local memory.
	for stages := usualStages; stages >= fewestStages && len(groups) == 0; stages-- {
		for _, g := range s.matrixTeams() {
			for g.teams = 1; g.teams <= 4; g.teams *= 2 {
				g.device, g.stages = d, stages
				usual := g.hasUsualSize() || g.size() == mma.Lanes && stages == fewestStages
				fits := g.size() <= d.MaxGroupSize && g.localBytes() <= d.GrantedLocalMemory()
				if fits && (g.size() == size || size == 0 && usual) {
					groups = append(groups, g)
				}
			}
		}
	}
	return groups
}

// matrixTeams returns the teams whose registers do not spill, and which are less than half idle.
func (s shape) matrixTeams() (teams []staging) {
	for _, t := range []staging{
		{warpHeads: 8, teamWarps: 1}, {warpHeads: 8, teamWarps: 2}, {warpHeads: 8, teamWarps: 4},
		{warpHeads: 16, teamWarps: 1}, {warpHeads: 16, teamWarps: 2}, {warpHeads: 16, teamWarps: 4},
	} {
		t.shape = s
		for _, t.keys = range []int{16, 32, 64} {
			// The longest steps pay with small heads, or where many warps share their keys.
			tooLong := t.keys == 64 && s.headSize > 64 && t.warpHeads*t.teamWarps < 64 || t.keys > 16 && t.large()
			if !tooLong && t.warpHeads*t.teamWarps < 2*max(s.grouped(), 8) {
				teams = append(teams, t)
			}
		}
	}
	return teams
}

// hasUsualSize leaves out the sizes that were measured to be slow.
func (g staging) hasUsualSize() bool {
	const largest = 256
	if g.large() {
		return g.size() == largest
	}
	return g.size() > mma.Lanes && (g.size() < largest || g.size() == largest && g.warpHeads == 16)
}

// large reports whether a warp's queries and sums take most of its registers.
func (g staging) large() bool { return g.warpHeads*g.headSize > 16*128 }

func (g staging) size() int    { return g.teams * g.teamWarps * mma.Lanes }
func (g staging) heads() int   { return min(g.warpHeads*g.teamWarps, g.grouped()) }
func (g staging) columns() int { return 16 * harness.CeilDiv(g.headSize, 16) }

func (g staging) slabBytes() int { return 2 * g.teams * g.keys * g.columns() * halfBytes }

// localBytes counts the ring and the queries, or the teams' parts that later take their place.
func (g staging) localBytes() int {
	const otherBytes = 256
	queries := ((g.teamWarps-1)*g.warpHeads + 16) * g.columns() * halfBytes
	return max(g.stages*g.slabBytes()+queries, g.teams*g.heads()*g.partFloats()*floatBytes) +
		g.size()*mma.ScratchBytes(g.device) + otherBytes
}

// perUnit counts the work-groups that a compute unit holds at once.
func (g staging) perUnit() int {
	const leastLocalBytes, reservedBytes, unitRegisters = 100 << 10, 1024, 1 << 16
	registers := 168
	if g.large() || g.warpHeads*g.keys == 16*64 {
		registers = 255
	}
	localBytes := max(g.device.GrantedLocalMemory()+reservedBytes, leastLocalBytes)
	return max(min(localBytes/(g.localBytes()+reservedBytes), unitRegisters/(registers*g.size())), 1)
}

func (g staging) resident() int { return g.device.ComputeUnits * g.perUnit() }

func (g staging) define(c *harness.Case) (subgroupSize int) {
	c.Define("TEAM", g.teamWarps*mma.Lanes)
	c.Define("WARP_HEADS", g.warpHeads)
	c.Define("KEYS", g.keys)
	c.Define("STAGES", g.stages)
	return mma.Lanes
}

func (g staging) microseconds(keys, splits, launches int) float64 {
	const (
		// For the launch, for each wave of work-groups, and for merging one team's part in a round of the work-items.
		launch, perWave, perTeam = 2.15, 1.2, 0.162
		// For handing over to the last work-group, and for each of its batches of loads.
		handOver, perBatch, batch = 0.933, 0.866, 16
		// For the kernel merge, and each float that it reads.
		mergeLaunch, perMerged = 5.84, 2.53e-6
	)
	groups := harness.CeilDiv(g.sets(g.heads())*splits, g.device.ComputeUnits)
	waves, rounds := harness.CeilDiv(groups, g.perUnit()), harness.CeilDiv(g.heads()*2*g.eights(), g.size())
	busy := float64(harness.CeilDiv(keys, g.teams*g.keys)) * g.slabMicroseconds(groups, waves)
	time := launch + overlap.Time(6, busy, g.readMicroseconds()) +
		float64(waves)*(perWave+perTeam*float64(rounds*g.teams))
	switch {
	case splits == 1:
		return time
	case launches == 1:
		return time + handOver + perBatch*float64(rounds*harness.CeilDiv(splits, batch))
	}
	return time + mergeLaunch + perMerged*float64(splits)*float64(g.queries()*g.headSize)
}

// slabMicroseconds estimates what a compute unit takes for one slab of each of its work-groups.
func (g staging) slabMicroseconds(groups, waves int) float64 {
	const (
		// For a warp's step, for each of its keys' elements, and for each element and head.
		perStep, perElement, perProduct = 0.0768, 4.8e-5, 6.25e-6
		// For each byte that is copied. The warps of a lone work-group all wait at the same time.
		perCopied, ifAlone = 3.64e-6, 0.0913
		unitLanes          = 128
	)
	step := perStep + float64(g.keys*g.columns())*(perElement+perProduct*float64(g.warpHeads))
	copying, turns := perCopied*float64(g.slabBytes()), float64(g.size())/unitLanes
	working := float64(groups) * (turns*step + copying)
	if groups == waves {
		working *= 1 + ifAlone
	}
	return overlap.Time(4, float64(waves)*(step+copying/turns), working)
}

// readMicroseconds estimates the time to read the caches, once for each of their sets of heads.
func (g staging) readMicroseconds() float64 {
	const (
		// For a byte from the L2 cache, one from the device's memory, and that one again, with 132 compute units.
		perCached, perByte, perRepeated = 1.33e-7, 2.31e-7, 1.29e-8
		cachedBytes, fittedUnits        = 32e6, 132
	)
	bytes := 2 * halfBytes * float64(g.caches()*g.context) * float64(g.headSize)
	reads := float64(harness.CeilDiv(g.grouped(), g.heads()))
	each := perByte + perRepeated*(reads-1)
	if bytes <= cachedBytes {
		each = perCached * reads
	}
	return bytes * each * fittedUnits / float64(g.device.ComputeUnits)
}
