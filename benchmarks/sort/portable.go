package sort

import (
	"fmt"

	"clsuite/benchmarks/scan"
	"clsuite/harness"
)

// Portable declares the scratch and the launches that sort the first n pairs in place, stably.
// The keys must be below 2^bits, and n at most four billion. A case may call it once.
//
// The variant must include "sort/portable.cl", and define SORT_WGS, SORT_ITEMS and what
// scan.Portable needs.
func Portable(c *harness.Case, keys, values *harness.Buffer[uint32], n, bits int) {
	const (
		digitBits, digits = 4, 1 << 4
		// What sort_scatter keeps in local memory, in bytes.
		perGroup, perWorkItem, perPair = 4 * digits, 2*digits + 4, 6
		// Its ranks have 16 bits.
		largestTile = 1<<16 - 1
	)
	size := c.GroupSize("SORT_WGS")
	room := min((c.Device().LocalMemory-perGroup-perWorkItem*size)/perPair, largestTile)
	tiles := harness.CeilDiv(n, size*c.Fit("SORT_ITEMS", room/size))
	counts := harness.Scratch[uint32](c, "sort_counts", digits*tiles)
	spareKeys := harness.Scratch[uint32](c, "sort_keys", n)
	spareValues := harness.Scratch[uint32](c, "sort_values", n)

	// An even number of passes ends in the caller's buffers.
	for pass := range 2 * harness.CeilDiv(bits, 2*digitBits) {
		shift := uint32(pass * digitBits)
		c.Launch("sort_count", harness.Groups(tiles, size), keys, uint32(n), shift, counts)
		scan.Portable(c, fmt.Sprint("sort_pass_", pass), counts, counts, digits*tiles)
		c.Launch("sort_scatter", harness.Groups(tiles, size), keys, values, uint32(n), shift, counts, spareKeys, spareValues)
		keys, values, spareKeys, spareValues = spareKeys, spareValues, keys, values
	}
}
