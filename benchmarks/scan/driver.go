// Package scan computes the exclusive prefix sum of n uint32, wrapping at 2³².
package scan

import (
	"math/bits"

	"clsuite/harness"
	"clsuite/harness/kit/lastgroup"
	"clsuite/harness/kit/subgroup"
)

// A work-item of gpu takes ROWS vectors.
const vectorWidth, mostRows = 4, 64

// Drive declares one case. The host keeps no whole copy of either buffer, so n is bounded by the
// device alone.
func Drive(c *harness.Case) error {
	n, seed := c.Size("n"), c.Seed(valueSeed)
	values := harness.Streamed(c, "values", n, func(first int, block []uint32) { generate(seed, first, block) })
	sums := harness.Output[uint32](c, "sums", n)
	sums.ExpectBlocks((&reference{seed: seed}).check)

	switch c.Kind() {
	case "gpu":
		if err := launchGPU(c, values, sums, n); err != nil {
			return err
		}
	case "cpu":
		const lineWidth, mostLines = 16, 1 << 20
		wholeTiles := n / (c.Fit("LINES", mostLines) * lineWidth)
		c.Launch("scan_tiles", harness.Groups(c.Device().ComputeUnits, 1),
			values, c.Index(n), emptyStates(c, wholeTiles+1), sums, fellBack(c))
	default:
		Portable(c, "sums", values, sums, n)
	}
	c.Work(harness.Work{Bytes: 8 * n, Items: n})
	return nil
}

func launchGPU(c *harness.Case, values, sums *harness.Buffer[uint32], n int) error {
	lanes, err := subgroup.Size(c)
	if err != nil {
		return err
	}
	size := c.GroupSize("WGS")
	subgroup.Use(c, lanes, size)
	c.DefinedOr("ROWS", suitedRows(harness.CeilDiv(n, size*vectorWidth), lanes, c.Device().Registers(lanes)))
	tiles := harness.CeilDiv(n, size*c.Fit("ROWS", mostRows)*vectorWidth)

	var states *harness.Buffer[uint64]
	switch {
	case tiles == 1:
		// The first tile reads no state.
		states = harness.Scratch[uint64](c, "states", 1)
	case tiles <= c.DefinedSize("FEW_TILES") && c.Device().DeviceFence:
		c.Define("LEAVES_EMPTY", true)
		states = lastgroup.Zeros[uint64](c, "states", tiles)
	default:
		states = emptyStates(c, tiles)
	}
	c.Launch("scan_tiles", harness.Groups(tiles, size), values, c.Index(n), states, sums, fellBack(c), lastgroup.Tickets(c, 1))
	return nil
}

// suitedRows returns ROWS for values that would make this many tiles of one row. Tiles are as small
// as lets one look at a window of states see them all. Two are not worth a look-back.
func suitedRows(thinTiles, window, registers int) int {
	// The rows may take a quarter of a work-item's registers.
	most := min(8, registers/4/vectorWidth)
	if thinTiles <= 2 {
		return thinTiles
	}
	return min(1<<bits.Len(uint((thinTiles-1)/window)), most)
}

func emptyStates(c *harness.Case, count int) *harness.Buffer[uint64] {
	states := harness.Scratch[uint64](c, "states", count)
	c.Launch("clear_states", harness.Cover(count, c.Device().FitGroup(64)), states, uint32(count))
	return states
}

func fellBack(c *harness.Case) *harness.Buffer[uint32] {
	return harness.Flag(c, "fell_back", "a look-back waited too long for an earlier tile, and fell back to recomputing its sum")
}
