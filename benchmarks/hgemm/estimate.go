package hgemm

import (
	"clsuite/harness"
	"clsuite/harness/kit/overlap"
)

// microseconds estimates the time on a device of that many compute units. It serves only to rank plans. The constants
// are fitted to times on Hopper GPUs, and are in microseconds unless their names say otherwise.
func (p plan) microseconds(units int) float64 {
	const (
		// For the launch, for writing tensor maps, and for each later wave of work-groups.
		launch, tensorMaps, perWave = 3.84, 0.796, 1.29
		// For each element that is stored at the end. A persistent work-group overlaps its earlier tiles' stores.
		perStored, perEarlierTile, perStoredEarlier = 5.84e-5, 0.703, 3.64e-5
		// Copies by work-items delay the stores, and those through registers overlap less with the rest.
		perItemsSlab, exposedLoads = 0.0814, 0.502
		// Their barrier in every slab also leaves gaps between wgmma's products.
		ifItemsCopy = 1.1
	)
	groups := harness.CeilDiv(p.tiles()*p.splits, units)
	waves := harness.CeilDiv(groups, p.resident())
	time, busy := launch+p.aligning(units)+p.adding(), 0.0
	if p.persistent(units) {
		waves = groups
		time += perStored * p.stored()
		busy = float64(groups-1) * (perEarlierTile + perStoredEarlier*p.stored())
	} else {
		time += perWave*float64(waves-1) + perStored*p.stored()*float64(groups)
	}
	switch p.copy {
	case byTensor, byAlternateRows:
		time += tensorMaps
	case byRegisters:
		time += exposedLoads * p.moving(units)
	}
	if p.persistent(units) && !p.usesTMA() {
		busy += float64(groups-1) * float64(p.slabs()) * perItemsSlab
	}
	multiplying := p.multiplying()
	if p.product == wgmma && !p.usesTMA() {
		multiplying *= ifItemsCopy
	}
	slab := overlap.Time(4, float64(groups)*multiplying, float64(groups)*p.fetching(units), float64(waves)*p.slabLatency())
	busy += float64(harness.CeilDiv(p.slabs(), p.splits)) * slab
	return time + overlap.Time(6, busy, p.moving(units))
}

// resident returns how many work-groups a compute unit holds at once.
func (p plan) resident() int {
	const unitLocalBytes, reservedBytes, unitRegisters, itemRegisters = 228 << 10, 1024, 1 << 16, 48
	registers := p.groupSize()*itemRegisters + p.rows*p.columns
	if p.copy == byRegisters {
		registers += p.slabBytes() / halfBytes
	}
	return max(min(unitLocalBytes/(p.localBytes()+reservedBytes), unitRegisters/registers), 1)
}

// multiplying returns a slab's time on the multipliers, with their reads of local memory.
func (p plan) multiplying() float64 {
	termsPerMicrosecond, perLine, lines := 1.8e5, 6.5e-3, p.rows+p.columns
	switch p.product {
	case mma:
		termsPerMicrosecond, perLine = 3.15e6, 0.00138
	case wgmma:
		termsPerMicrosecond, perLine, lines = 3.68e6, 0.000721, p.rows
	}
	return float64(p.rows*p.columns*p.depth)/termsPerMicrosecond + perLine*float64(lines*p.depth/lineHalves)
}

// fetching returns the time that a slab's lines take to come from the cache, which all compute units share.
func (p plan) fetching(units int) float64 {
	const (
		perLine, perSharedLine = 0.000305, 0.00167
		// For rows that start within a cache line, and for those that also start within a sector.
		ifOffLine, ifOffSector = 0.671, 1.61
		ifByRegisters          = 2.93
	)
	weight := func(copied int, alternate bool) float64 {
		switch {
		case copied > 0, p.k%lineHalves == 0:
			return 1
		case p.k%sectorHalves == 0, alternate:
			return 1 + ifOffLine
		}
		return 1 + ifOffSector
	}
	m, n := p.alignedRows()
	a := float64(min(p.m, p.aLines())) * weight(m, p.copy == byAlternateRows)
	b := float64(min(p.n, p.columns)) * weight(n, false)
	occupied := float64(min(p.tiles()*p.splits, units)) / float64(units)
	lines := (a + b) * float64(min(p.depth, p.k)) / lineHalves
	if p.copy == byRegisters {
		lines = (1 + ifByRegisters) * float64(p.itemCopies()*p.passLines())
	}
	return lines * (perLine + perSharedLine*occupied) / 2
}

// passLines returns how many lines the work-items copy at a time.
func (p plan) passLines() int { return p.groupSize() * pieceHalves / lineHalves }

// itemCopies returns a work-item's pieces of a slab.
func (p plan) itemCopies() int {
	return (harness.CeilDiv(p.aLines(), p.passLines()) + harness.CeilDiv(p.columns, p.passLines())) * p.depth / lineHalves
}

// slabLatency returns a slab's time in a work-group that has a compute unit to itself.
func (p plan) slabLatency() float64 {
	const (
		byTensorWait, byTensorShare, byItemsShare = 0.0831, 0.739, 0.852
		barrier, perCopy, load, perLoad           = 0.078, 0.0044, 0.358, 0.05
	)
	multiplying := p.multiplying()
	if p.product == wgmma && p.rows > warpgroupRows {
		multiplying /= 2
	}
	copies := float64(p.itemCopies())
	switch p.copy {
	case byRegisters:
		return barrier + load + perLoad*copies + byItemsShare*multiplying
	case inBackground:
		return barrier + perCopy*copies + byItemsShare*multiplying
	}
	return byTensorWait + byTensorShare*multiplying
}

// stored returns a tile's elements in C, which count for more if they are stored in short words.
func (p plan) stored() float64 {
	const ifUnaligned = 0.119
	elements := float64(min(p.m, p.aLines()) * min(p.n, p.columns))
	if p.storeHalves() == pieceHalves {
		return elements
	}
	return elements * (1 + ifUnaligned*float64(2/p.storeHalves()))
}

// perByte returns the time of a byte from the device's memory.
func perByte(units int) float64 {
	const unitBytesPerMicrosecond = 3e6 / 132
	return 1 / (unitBytesPerMicrosecond * float64(units))
}

// moving returns the time to read the factors once and write C.
func (s shape) moving(units int) float64 {
	const ifRead, ifCached, ifWritten, cachedBytes = 1.23, 0.543, 1.67, 30e6
	read, written := halfBytes*float64(s.m+s.n)*float64(s.k), halfBytes*float64(s.m)*float64(s.n)
	if read <= cachedBytes {
		return (ifCached*read + ifWritten*written) * perByte(units)
	}
	return (ifRead*read + ifWritten*written) * perByte(units)
}

func (p plan) aligning(units int) float64 {
	const launch, bytesPerHalf = 5.69, 4.71
	if p.align == alignNone {
		return 0
	}
	m, n := p.alignedRows()
	return launch + bytesPerHalf*float64(m+n)*float64(p.k)*perByte(units)
}

func (p plan) adding() float64 {
	const (
		handOver, perPart, perElement               = 1.44, 0.0555, 6.22e-5
		launch, perLaunchedPart, perLaunchedElement = 6.1, 0.0182, 1.74e-6
	)
	switch {
	case p.splits == 1:
		return 0
	case p.adder == secondLaunch:
		return launch + float64(p.splits)*(perLaunchedPart+perLaunchedElement*float64(p.m)*float64(p.n))
	}
	round := handOver + float64(p.fan())*(perPart+perElement*float64(min(p.m, p.aLines())*p.columns))
	if p.fan() < p.splits {
		return 2 * round
	}
	return round
}
