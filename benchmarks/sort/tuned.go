package sort

import (
	"clsuite/harness"
	"clsuite/harness/kit/subgroup"
)

// These are the gpu variant's.
const (
	sweepBits, digits = 8, 1 << 8
	// What move_pairs keeps in local memory, in bytes, at most.
	perGroup, perSubgroup, perWorkItem, perPair = 2048, 4 * digits, 4, 8
)

// oneSweep declares the gpu variant.
func oneSweep(c *harness.Case, keys, values *harness.Buffer[uint32], n, bits int) error {
	lanes, err := subgroup.Size(c)
	if err != nil {
		return err
	}
	// Half of the room is kept for the pairs.
	room := c.Device().GrantedLocalMemory()
	size := c.Fit("WGS", min(c.Device().MaxGroupSize, room/2/(perWorkItem+perSubgroup/lanes)))
	taken := perGroup + perSubgroup*size/subgroup.Use(c, lanes, size) + perWorkItem*size
	mostItems := (room - taken) / perPair / size
	fitting := min(mostItems, itemsInRegisters(c.Device(), lanes))
	c.DefinedOr("ITEMS", suitedItems(harness.CeilDiv(n, size), fitting, c.Device().ComputeUnits))
	tiles, passes := harness.CeilDiv(n, size*c.Fit("ITEMS", mostItems)), harness.CeilDiv(bits, sweepBits)
	if tiles == 1 {
		c.Define("ONE_TILE", true)
		c.Launch("sort_tile", harness.Groups(1, size), keys, values, uint32(n), uint32(passes))
		return nil
	}
	fellBack := harness.Flag(c, "fell_back", "a look-back waited too long for an earlier tile, and fell back to recomputing its counts")
	newRoute(c, keys, values, n, passes).sweep(c, tiles, size, fellBack)
	return nil
}

// sweep counts the digits, and then launches each pass.
func (r route) sweep(c *harness.Case, tiles, size int, fellBack *harness.Buffer[uint32]) {
	const bins, countersPerUnit = 4 * digits, 2
	countSize, startSize := c.GroupSize("COUNT_WGS"), c.Device().FitGroup(digits/4)
	c.Define("START_WGS", startSize)
	c.Fit("COPIES", c.Device().GrantedLocalMemory()/(4*bins))

	histogram := harness.Scratch[uint32](c, "histogram", bins)
	states := harness.Scratch[uint32](c, "states", r.passes*(1+tiles)*digits)
	counters := min(countersPerUnit*c.Device().ComputeUnits, tiles)

	c.Launch("clear_histogram", harness.Cover(bins, startSize), histogram)
	c.Launch("count_digits", harness.Groups(counters, countSize), r.keys, uint32(r.n), uint32(r.passes), histogram, states)
	c.Launch("start_digits", harness.Groups(r.passes, startSize), histogram, uint32(r.n), states)
	for pass := range r.passes {
		r.move(c, pass, harness.Groups(tiles, size), states, fellBack)
	}
}

// itemsInRegisters returns the most pairs that a work-item can keep out of scratch memory.
func itemsInRegisters(d harness.Device, lanes int) int {
	const oneBallotWord, withTwoWords = 32, 8
	if lanes > oneBallotWord {
		// The loop over the pairs has twice the code then, and a longer one is not unrolled.
		return withTwoWords
	}
	// A pair takes two registers, and all pairs a quarter.
	return d.Registers(lanes) / 4 / 2
}

// suitedItems returns ITEMS for pairs that would make this many tiles of one row: a single tile if
// there is room, and else tiles that are as large as leaves work for the compute units.
func suitedItems(thinTiles, room, units int) int {
	const least, most = 4, 32
	items := 1
	for items < most && 2*items <= room && items < thinTiles {
		items *= 2
	}
	if items >= thinTiles {
		return items
	}
	for items > least && thinTiles <= items/2*units {
		items /= 2
	}
	return items
}

// byStretches declares the cpu variant.
func byStretches(c *harness.Case, keys, values *harness.Buffer[uint32], n, bits int) {
	const widestDigit = 16
	digitBits, stretches := c.Fit("DIGIT_BITS", widestDigit), c.Device().ComputeUnits
	r := newRoute(c, keys, values, n, harness.CeilDiv(bits, digitBits))
	counts := harness.Scratch[uint32](c, "counts", stretches<<digitBits)
	for pass := range r.passes {
		c.Launch("count_digits", harness.Groups(stretches, 1), keys, r.source(pass), uint32(n), uint32(pass), counts)
		r.move(c, pass, harness.Groups(stretches, 1), counts)
	}
}

// A route takes the pairs from keys and values, to and fro between two buffers of joined pairs,
// and back. pairs.cl is the kernels' side of it.
type route struct {
	keys, values *harness.Buffer[uint32]
	joined       [2]*harness.Buffer[uint64]
	n, passes    int
}

// newRoute plans at least two passes, because a pass cannot write where it reads.
func newRoute(c *harness.Case, keys, values *harness.Buffer[uint32], n, passes int) route {
	joined := [2]*harness.Buffer[uint64]{harness.Scratch[uint64](c, "joined_a", n), harness.Scratch[uint64](c, "joined_b", n)}
	return route{keys, values, joined, n, max(passes, 2)}
}

func (r route) source(pass int) *harness.Buffer[uint64] { return r.joined[pass%2] }

// move launches a pass. extra holds the arguments that are the variant's own.
func (r route) move(c *harness.Case, pass int, over harness.Range, extra ...any) {
	args := []any{r.keys, r.values, r.source(pass), r.source(pass + 1), uint32(r.n), uint32(pass), uint32(r.passes)}
	c.Launch("move_pairs", over, append(args, extra...)...)
}
