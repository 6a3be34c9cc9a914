// Package histo is Parboil's saturating histogram.
package histo

import (
	"io"
	"math/bits"

	"clsuite/harness"
	"clsuite/harness/verify"
)

type (
	values = *harness.Buffer[uint32]
	counts = *harness.Buffer[uint8]
)

// Drive declares one case.
func Drive(c *harness.Case) error {
	p, err := load(c)
	if err != nil {
		return err
	}
	n := len(p.image.Data)
	histogram := harness.Output[uint8](c, "histogram", p.bins)
	histogram.Expect(func(got []uint8) verify.Result {
		result := verify.Exact(got, reference(p.image.Data, p.bins))
		if p.picture != nil {
			result = result.And("the bytes of the folder's picture", verify.Exact(picture(got, p.columns), p.picture))
		}
		return result
	})
	c.Save("histogram.bmp", func(w io.Writer) error {
		_, err := w.Write(picture(histogram.Result(), p.columns))
		return err
	})
	c.Work(harness.Work{Bytes: 4*n + p.bins, Items: n})

	switch c.Variant() {
	case "gpu":
		launchGPU(c, p.image, histogram, p.bins)
	case "cpu":
		launchCPU(c, p.image, histogram, p.bins)
	default:
		launchPortable(c, p.image, histogram, p.bins)
	}
	return nil
}

func launchPortable(c *harness.Case, image values, histogram counts, bins int) {
	n, size := len(image.Data), c.GroupSize("WGS")
	wide := harness.Scratch[uint32](c, "wide_counts", bins)
	c.Launch("clear", harness.Cover(bins, size), wide, uint32(bins))
	c.Launch("count", harness.Cover(n, size), image, uint32(n), wide)
	c.Launch("saturate", harness.Cover(bins, size), wide, uint32(bins), histogram)
}

func launchGPU(c *harness.Case, image values, histogram counts, bins int) {
	// There are enough owners to fill a large GPU, and few enough to leave each some entries of a tile.
	const fewestOwners, mostOwners = 128, 512
	const valuesPerLoad, entriesPerVector, entryBytes, counterBytes = 4, 8, 2, 4
	n, size := len(image.Data), c.GroupSize("WGS")
	share := c.Fit("SHARE", c.Device().LocalMemory/counterBytes-4)
	owners := min(max(1<<bits.Len(uint((bins-1)/share)), fewestOwners), mostOwners)
	c.Define("OWNERS", owners)

	// Each owner adds a counter and a vector of padding to the tile's local memory.
	room := (c.Device().LocalMemory-counterBytes*(owners+4))/entryBytes - owners*entriesPerVector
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
