package fft

import (
	"fmt"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/matrix"
)

// A cpu plans passes for cpu.cl.
type cpu struct {
	cores.Core
	computeUnits, pointBytes, tileBytes int
	radixLimits                         []int
}

// mostBundles is that of cpu.cl.
const mostBundles = 4

func inCachedTiles[T matrix.Real](c *harness.Case, s shape, x, y *harness.Buffer[T]) {
	t := cpu{Core: cores.Of[T](c.Device()), computeUnits: c.Device().ComputeUnits, pointBytes: 2 * matrix.Bytes[T]()}
	t.tileBytes, t.radixLimits = tileBytes(c, t.Cache*matrix.Bytes[T]()), radixLimits(c, t.Registers/4, t.Registers/2)
	c.Define("LANES", t.Lanes)
	passes, constants := prepare[T](c, t, s)
	groups, room := 0, 0
	for _, p := range passes {
		groups, room = max(groups, t.groups(p)), max(room, 2*p.room)
	}
	buffers := route(c, passes, x, y)
	scratch, each := cores.ScratchForEach[T](c, groups, room)
	for i, p := range passes {
		c.Launch(fmt.Sprint("pass_", i), harness.Groups(t.groups(p), 1), buffers[i], buffers[i+1], constants, scratch, each)
	}
}

func (t cpu) longest() int { return t.tileBytes / t.pointBytes / t.Lanes }

func (t cpu) tilings(p pass, try func(pass)) {
	for _, limit := range t.radixLimits {
		staged, fits := p.withRadices(limit)
		for bundles := 1; fits && bundles <= mostBundles && bundles*p.length <= t.longest(); bundles *= 2 {
			staged.tileLines = bundles * t.Lanes
			try(staged)
		}
	}
}

// laidOut pads the first digit, whose points would otherwise compete for one set of the cache.
func (t cpu) laidOut(p pass) pass {
	const rowsAhead = 16
	p.allPowers, p.digitPad, p.ahead = true, 1, rowsAhead*t.Lanes/p.tileLines
	p.linePitch = p.length + p.stages[0].radix
	if p.in.twiddled || p.out.twiddled {
		p.linePitch += p.length/p.twiddledRadix() + p.twiddledRadix()
	}
	p.groupSize, p.room, p.streams = 1, p.tileLines*p.linePitch, t.streams(p)
	return p
}

// streams tells whether the output should go around the caches. It must be aligned, and too large to stay in them.
func (t cpu) streams(p pass) bool {
	const cachedBytes = 8 << 20
	aligned := p.out.block%(t.Lanes/2) == 0 && (p.out.stride == 1 || p.out.stride%t.Lanes == 0)
	return aligned && (p.first || !p.inPlace()) && p.size(p.out)*t.pointBytes > cachedBytes
}

func (t cpu) groups(p pass) int {
	if t.cycles(p, 1) < t.cycles(p, t.computeUnits) {
		return 1
	}
	return min(t.computeUnits, harness.CeilDiv(p.lines, p.tileLines), cores.MostParts)
}

func (t cpu) microseconds(p pass) float64 {
	const cyclesPerMicrosecond = 3000
	return t.cycles(p, t.groups(p)) / cyclesPerMicrosecond
}

// cycles estimates the time of a pass on this many cores.
func (t cpu) cycles(p pass, groups int) float64 {
	const (
		launch             = 15000
		bundleCycles       = 100
		operationsPerCycle = 2.5
		stageCycles        = 3 // for each vector of points, as are the rest
		spillCycles        = 1.5
		factorCycles       = 3
		crowdedCycles      = 30 // with a tile that fills the cache
	)
	var row float64
	for _, s := range p.stages {
		row += operationsPerPoint(s.radix)/operationsPerCycle + stageCycles + spillCycles*count(2*s.radix >= t.Registers)
	}
	if p.convolves {
		row *= 2
	}
	for _, s := range []side{p.in, p.out} {
		row += t.copyCycles(p, s)*float64(s.block)/float64(s.stride*p.length) + factorCycles*count(s.chirped, s.twiddled)
	}
	fullness := float64(p.tileLines/t.Lanes*p.length) / float64(t.longest())
	row += crowdedCycles * fullness * fullness

	tiles := harness.CeilDiv(p.lines, p.tileLines)
	groups = min(groups, tiles)
	bundles := float64(harness.CeilDiv(tiles, groups) * p.tileLines / t.Lanes)
	return launch + cores.CyclesToWake(groups) + bundles*(bundleCycles+row*float64(p.length))
}

// copyCycles estimates what it takes to move a vector of points between memory and the tile.
func (t cpu) copyCycles(p pass, s side) float64 {
	const bytesPerCycle, jumpCycles, shuffleCycles, laneCycles = 8, 12, 4, 1.2
	cycles := float64(t.Lanes*t.pointBytes) / bytesPerCycle
	if s.stride == 1 {
		return cycles + shuffleCycles
	}
	if s.stride%t.Lanes != 0 {
		cycles += laneCycles * float64(t.Lanes) * min(1, float64(t.Lanes)/float64(s.stride))
	}
	return cycles + jumpCycles*float64(t.Lanes)/float64(p.tileLines)*count(s.stride > p.tileLines)
}
