package fft

import (
	"fmt"
	"slices"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/matrix"
)

// A gpu plans passes for gpu.cl.
type gpu struct {
	computeUnits, maxGroupSize, pointBytes int
	// localBytes is a compute unit's local memory, and tileBytes what one tile may take of it.
	localBytes, tileBytes int
	// radixLimits are the largest radices that are tried.
	radixLimits []int
}

const (
	warp, sectorBytes, cacheLineBytes = 32, 32, 128
	// These limit the work-groups that share a compute unit.
	unitRegisters, unitItems, unitGroups, reservedLocalBytes = 64 << 10, 2048, 32, 1 << 10
)

func newGPU(computeUnits, maxGroupSize, pointBytes, localBytes int) gpu {
	return gpu{computeUnits, maxGroupSize, pointBytes, localBytes, localBytes, []int{8, 16, 25, 32}}
}

func inLocalTiles[T matrix.Real](c *harness.Case, s shape, x, y *harness.Buffer[T]) {
	d := c.Device()
	g := newGPU(d.ComputeUnits, d.MaxGroupSize, 2*matrix.Bytes[T](), d.GrantedLocalMemory())
	g.tileBytes, g.radixLimits = tileBytes(c, g.tileBytes), radixLimits(c, g.radixLimits...)
	passes, constants := prepare[T](c, g, s)
	buffers := route(c, passes, x, y)
	for i, p := range passes {
		tiles := harness.Groups(harness.CeilDiv(p.lines, p.tileLines), p.groupSize)
		c.Launch(fmt.Sprint("pass_", i), tiles, buffers[i], buffers[i+1], constants)
	}
}

func (g gpu) longest() int { return g.tileBytes / g.pointBytes }

func (g gpu) tilings(p pass, try func(pass)) {
	var before []stage
	for _, limit := range g.radixLimits {
		staged, fits := p.withRadices(limit)
		if !fits || slices.Equal(staged.stages, before) {
			continue
		}
		before = staged.stages
		for _, lines := range g.tileLineCounts(staged) {
			g.stagings(g.withTile(staged, lines), try)
		}
	}
}

// stagings tries a tiling with direct accesses, and with copies through the tile where those are better coalesced.
func (g gpu) stagings(p pass, try func(pass)) {
	mayGain := func(s side, at stage) bool {
		bytes, ragged := g.run(p, s, at)
		return !p.convolves && !s.chirped && !s.twiddled && s.adjacent == s.stride && (ragged || bytes < cacheLineBytes)
	}
	// Only the slowest dimension's butterflies have their results a fixed distance apart.
	needed := p.storingStage().inner != p.stages[0].inner
	in, out := mayGain(p.in, p.stages[0]), mayGain(p.out, p.storingStage())
	for choice := range 4 {
		p.in.staged, p.out.staged = choice&1 != 0, choice&2 != 0
		if (in || !p.in.staged) && (p.out.staged == needed || out && !needed) && g.roomFor(p) <= g.longest() {
			try(p)
		}
	}
}

// run returns the contiguous bytes of a warp's access on one side, and whether those start or end within a sector.
func (g gpu) run(p pass, s side, at stage) (bytes int, ragged bool) {
	points, starts := s.adjacent, s.adjacent|s.stride|s.block
	switch {
	case s.adjacent == s.stride && s.staged:
		points, starts = warp, p.tileLines*p.length
	case s.adjacent == s.stride:
		points *= p.length / at.radix
		starts = points | s.block
	}
	return min(points, warp) * g.pointBytes, starts*g.pointBytes%sectorBytes != 0
}

// laidOut prefetches large tiles that are contiguous, unless one for each compute unit would crowd the cache.
func (g gpu) laidOut(p pass) pass {
	const leastBytes, mostBytes = 56 << 10, 144 << 10
	p = g.withPadding(p)
	if bytes := p.room * g.pointBytes; p.in.adjacent == p.in.stride && bytes > leastBytes && bytes < mostBytes &&
		p.lines/p.tileLines > g.computeUnits {
		p.ahead = g.computeUnits
	}
	return p
}

// tileLineCounts returns powers of two, and also their multiples of a short stride, which make a tile contiguous.
func (g gpu) tileLineCounts(p pass) (counts []int) {
	const mostTasks = 1024
	for _, lines := range []int{1, p.in.stride} {
		for ; lines*p.length <= g.longest() && lines < 2*p.lines; lines *= 2 {
			if lines > cacheLineBytes/g.pointBytes && lines*p.length/p.stages[0].radix > mostTasks {
				break
			}
			counts = append(counts, lines)
		}
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

func (g gpu) withTile(p pass, lines int) pass {
	p.tileLines = lines
	for _, s := range []*side{&p.in, &p.out} {
		if s.adjacent = lines; lines%s.stride == 0 {
			s.adjacent = s.stride
		}
	}
	tasks := lines * p.length / widestRadix(p)
	most := min(g.maxGroupSize, unitRegisters/g.registers(p)/(4*warp)*(4*warp))
	p.groupSize = min(most, cores.RoundUp(harness.CeilDiv(tasks, harness.CeilDiv(tasks, most)), warp))
	return p
}

func widestRadix(p pass) (radix int) {
	for _, s := range p.stages {
		radix = max(radix, s.radix)
	}
	return radix
}

// registers estimates what a work-item needs.
func (g gpu) registers(p pass) int {
	return min(cores.RoundUp(widestRadix(p)*g.pointBytes/4*5/4+20, 8), 256)
}

// roomFor returns the points of local memory that a tile takes with the least padding.
func (g gpu) roomFor(p pass) int {
	p.digitPad = 1
	p.linePitch = p.in.adjacent*p.length + p.stages[0].radix
	return tilePoints(p)
}

func tilePoints(p pass) int {
	if len(p.stages) == 1 && !p.in.staged && !p.out.staged {
		return 1
	}
	return p.tileLines / p.in.adjacent * p.linePitch
}
