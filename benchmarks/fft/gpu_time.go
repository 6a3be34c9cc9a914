package fft

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// The constants in this file are fitted to the times of 781 passes on an H200, with the memory's rate scaled to an
// H100's. They rank plans, and no more: single times are up to a half off.

// microseconds estimates a pass's time as a soft maximum of its limits, since they overlap only in part.
func (g gpu) microseconds(p pass) float64 {
	const (
		launch, dispatch  = 4.5, 0.012
		sharpness         = 1.8
		requestsExposed   = 0.11
		arithmeticExposed = 1.45
	)
	allTiles := harness.CeilDiv(p.lines, p.tileLines)
	tiles := harness.CeilDiv(allTiles, g.computeUnits)
	resident := max(1, min(tiles, unitGroups, unitItems/p.groupSize, unitRegisters/(g.registers(p)*p.groupSize),
		g.localBytes/(g.roomFor(p)*g.pointBytes+reservedLocalBytes)))

	transfer, requests := g.memoryTimes(p)
	requests /= float64(allTiles)
	arithmetic, latency := g.tileTimes(p)
	latency += requestsExposed*requests + arithmeticExposed*arithmetic

	var sum float64
	for _, limit := range []float64{
		transfer / float64(g.computeUnits), requests * float64(tiles), arithmetic * float64(tiles),
		dispatch * float64(tiles), latency * float64(harness.CeilDiv(tiles, resident)),
	} {
		sum += math.Pow(limit, sharpness)
	}
	return launch + math.Pow(sum, 1/sharpness)
}

// memoryTimes returns how long one compute unit would take to move the pass's bytes, and to issue its requests.
func (g gpu) memoryTimes(p pass) (transfer, requests float64) {
	const (
		bytesPerMicrosecond = 26.4e3
		cacheBytes          = 54e6
		cacheGain           = 0.73
		// Each run costs as much as this many more bytes.
		readOverhead, writeOverhead = 23, 2
		// These shares are added for runs that lie far apart, and for writes of partial sectors.
		farBytes, farWaste, raggedWaste = 32 << 10, 0.1, 0.33
		// These are microseconds for each request. Writes of less than a sector cost more if they are on different pages.
		read, write, raggedWrite, tinyWrite = 4.3e-4, 9.1e-4, 15e-4, 11e-4
		pageBytes                           = 4 << 10
	)
	in, out := float64(g.pointBytes*p.size(p.in)), float64(g.pointBytes*p.size(p.out))
	inRun, _ := g.run(p, p.in, p.stages[0])
	outRun, ragged := g.run(p, p.out, p.storingStage())
	apart := func(s side, bytes int) bool { return s.adjacent != s.stride && s.stride*g.pointBytes >= bytes }

	bytes := in*(1+readOverhead/float64(inRun)+farWaste*count(apart(p.in, farBytes))) +
		out*(1+writeOverhead/float64(outRun)+farWaste*count(apart(p.out, farBytes))+raggedWaste*count(ragged))
	crowding := (in + out) / cacheBytes
	transfer = bytes / (bytesPerMicrosecond * (1 + cacheGain/(1+crowding*crowding)))

	partial := raggedWrite*count(ragged && apart(p.out, 0)) + tinyWrite*count(outRun < sectorBytes && apart(p.out, pageBytes))
	return transfer, read*in/float64(min(inRun, cacheLineBytes)) + write*out/float64(min(outRun, cacheLineBytes)) +
		partial*out/float64(outRun)
}

// tileTimes returns how long a tile occupies a compute unit's arithmetic, and the latency of one work-item's share.
func (g gpu) tileTimes(p pass) (arithmetic, latency float64) {
	const (
		unitRate, itemRate = 277e3, 1660 // operations for each microsecond
		taskOperations     = 22          // for each butterfly
		// These are operations for each point.
		stageOperations, copyOperations, productOperations = 1, 9, 17
		// These are microseconds. A stage takes several rounds if it has more butterflies than work-items.
		stepLatency, roundLatency, loadLatency = 0.05, 0.2, 0.36
	)
	var tile, item float64
	points, repeats := p.tileLines*p.length, 1+count(p.convolves)
	for i, s := range p.stages {
		perTask := repeats * (float64(s.radix)*(operationsPerPoint(s.radix)+stageOperations) + taskOperations)
		rounds := float64(harness.CeilDiv(points/s.radix, p.groupSize))
		tile += perTask * float64(cores.RoundUp(points/s.radix, warp))
		item += perTask * rounds
		latency += repeats*stepLatency + (rounds-1)*(repeats*roundLatency+loadLatency*count(i == 0))
	}
	for _, s := range []side{p.in, p.out} {
		extra := float64(points) * (copyOperations*count(s.staged) + productOperations*count(s.chirped, s.twiddled))
		tile, item = tile+extra, item+extra/float64(p.groupSize)
		latency += stepLatency * count(s.staged, s.chirped, s.twiddled)
	}
	words := float64(g.pointBytes / 8)
	return words * tile / unitRate, latency + words*item/itemRate
}
