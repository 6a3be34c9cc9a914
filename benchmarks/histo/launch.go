package histo

import (
	"math/bits"

	"clsuite/harness"
	"clsuite/harness/kit/lastgroup"
)

func launchPortable(c *harness.Case, image values, histogram counts, bins int) {
	n, size := len(image.Data), c.GroupSize("WGS")
	wide := harness.Scratch[uint32](c, "wide_counts", bins)
	c.Launch("clear", harness.Cover(bins, size), wide, uint32(bins))
	c.Launch("count", harness.Cover(n, size), image, uint32(n), wide)
	c.Launch("saturate", harness.Cover(bins, size), wide, uint32(bins), histogram)
}

const valuesPerLoad, counterBytes = 4, 4

// Each of gpu's kernels has a few more counters, which alignment may widen to a vector.
const spareCounters = 4

func launchGPU(c *harness.Case, image values, histogram counts, bins int) {
	// Each work-group has to merge all the bins. Past FEW_BINS, that takes this many values to pay.
	const valuesPerBin = 128
	room := (c.Device().GrantedLocalMemory()/counterBytes - spareCounters) / valuesPerLoad * valuesPerLoad
	if bins <= min(room, max(c.DefinedSize("FEW_BINS"), len(image.Data)/valuesPerBin)) {
		launchFewBins(c, image, histogram, bins, room)
	} else {
		launchOwners(c, image, histogram, bins)
	}
}

// launchFewBins is given room for that many counters in local memory.
func launchFewBins(c *harness.Case, image values, histogram counts, bins, room int) {
	const mostLoads = 64
	// Rounding up lets nearby sizes share a compiled program.
	padded := min(max(1<<bits.Len(uint(bins-1)), valuesPerLoad), room)
	c.Define("LOCAL_BINS", padded)
	n, size := len(image.Data), c.GroupSize("WGS")
	tiles := harness.CeilDiv(n, size*valuesPerLoad*c.Fit("LOADS", mostLoads))
	groups := min(tiles, c.Device().ComputeUnits)
	totals := lastgroup.Zeros[uint32](c, "totals", padded)
	c.Launch("count_locally", harness.Groups(groups, size), image, uint32(n), uint32(bins), totals, lastgroup.Tickets(c, 1), histogram)
	if groups > 1 && !c.Device().DeviceFence {
		c.Define("SECOND_LAUNCH", true)
		c.Launch("store_totals", harness.Cover(harness.CeilDiv(bins, valuesPerLoad), size), totals, uint32(bins), histogram)
	}
}

func launchOwners(c *harness.Case, image values, histogram counts, bins int) {
	// There are enough owners to fill a large GPU, and few enough to leave each some entries of a tile.
	const fewestOwners, mostOwners = 128, 512
	const entriesPerVector, entryBytes = 8, 2
	n, device := len(image.Data), c.Device()
	share := c.Fit("SHARE", device.LocalMemory/counterBytes-spareCounters)
	owners := min(max(1<<bits.Len(uint((bins-1)/share)), fewestOwners), mostOwners)
	// A tiny work-group's tile would be nearly all padding.
	owners = min(owners, entriesPerVector*device.FitGroup(mostOwners))
	c.Define("OWNERS", owners)

	// Each owner adds a counter and a vector of padding to the tile's local memory.
	room := (device.LocalMemory-counterBytes*(owners+spareCounters))/entryBytes - owners*entriesPerVector
	size := c.Fit("WGS", min(device.MaxGroupSize, room/valuesPerLoad))
	c.Fit("TEAM", size)
	tile := size * valuesPerLoad * c.Fit("LOADS", room/(size*valuesPerLoad))
	tiles := harness.CeilDiv(n, tile)
	entries := harness.Scratch[uint16](c, "entries", tiles*(tile+owners*entriesPerVector))
	segments := harness.Scratch[uint32](c, "segments", tiles*owners)
	for first := 0; first < bins; first += owners * share {
		length := uint32(min(bins-first, owners*share))
		c.Launch("deal", harness.Groups(tiles, size), image, uint32(n), uint32(first), length, entries, segments)
		c.Launch("count", harness.Groups(owners, size), entries, segments, uint32(tiles), uint32(first), length, histogram)
	}
}

func launchCPU(c *harness.Case, image values, histogram counts, bins int) {
	// Counting a value costs about as much as clearing and merging this many bins.
	const binsPerValue, vector = 8, 16
	n, units := len(image.Data), c.Device().ComputeUnits
	parts := max(1, min(units*c.DefinedSize("PARTS_PER_UNIT"), binsPerValue*n/bins))
	vectors := harness.CeilDiv(bins, vector)
	partials := harness.Scratch[uint8](c, "partials", parts*vectors*vector)
	c.Launch("count", harness.Groups(parts, 1), image, uint32(n), partials, uint32(vectors))
	c.Launch("merge", harness.Groups(units, 1), partials, uint32(parts), uint32(bins), histogram)
}
