package product

import "clsuite/harness"

// CyclesPerMicrosecond converts measured times into the unit of Tile.Cycles.
const CyclesPerMicrosecond = 1900

// A Tile is a work-group's share of a product on a GPU: the work-group's size, how many of its
// work-items lie side by side, and each one's rows and columns.
type Tile struct{ GroupSize, Across, ItemRows, ItemColumns int }

// Largest returns the tile that is fastest when there is enough work for the device.
func Largest() Tile { return Tile{128, 4, 8, 8} }

// Tiles returns those worth choosing from, by falling size.
func Tiles() []Tile {
	return []Tile{
		Largest(),       // 256 × 32
		{128, 8, 8, 4},  // 128 × 32
		{128, 16, 4, 8}, // 32 × 128
		{128, 16, 8, 4}, // 64 × 64
		{128, 8, 4, 4},  // 64 × 32
		{128, 4, 4, 4},  // 128 × 16
		{128, 32, 4, 4}, // 16 × 128
		{64, 8, 4, 4},   // 32 × 32
		{64, 4, 4, 4},   // 64 × 16
	}
}

// Given reports whether the variant or the user has set one of a tile's defines.
func Given(c *harness.Case) bool {
	return c.Defined("WGS")|c.Defined("ITEMS_ACROSS")|c.Defined("ITEM_ROWS")|c.Defined("ITEM_COLUMNS") != 0
}

// Use gives the tile's values to those of its defines that are 0.
func (t Tile) Use(c *harness.Case) {
	c.DefinedOr("WGS", t.GroupSize)
	c.DefinedOr("ITEMS_ACROSS", t.Across)
	c.DefinedOr("ITEM_ROWS", t.ItemRows)
	c.DefinedOr("ITEM_COLUMNS", t.ItemColumns)
	// Short steps leave little time for a copy to arrive, so it starts in the first few.
	const short, early, late = Run * Run, 4, 14
	if t.ItemRows*t.ItemColumns <= short {
		c.DefinedOr("COPY_STEPS", early)
	} else {
		c.DefinedOr("COPY_STEPS", late)
	}
}

// Spills reports whether a work-item's sums leave too few registers for its factors and addresses.
func (t Tile) Spills(d harness.Device) bool { return 3*t.ItemRows*t.ItemColumns > d.Registers(0) }

// Rows returns the tile's height.
func (t Tile) Rows() int { return t.GroupSize / t.Across * t.ItemRows }

// Columns returns the tile's width.
func (t Tile) Columns() int { return t.Across * t.ItemColumns }

// Turns estimates how many times over a compute unit's multipliers must run a step, for that many work-groups.
func (t Tile) Turns(groups int) float64 {
	const (
		lanesPerUnit = 128
		// The share of a turn for which the multipliers wait, however many turns there are.
		stalled = 0.1
	)
	return float64(harness.CeilDiv(groups*t.GroupSize, lanesPerUnit)) + stalled
}

// Cycles estimates how long a device with that many compute units takes for some tiles of floats.
// It serves only to rank plans. The constants are fitted to times on an H100.
func (t Tile) Cycles(units, tiles, depth int) float64 {
	const (
		// What a step takes besides its multiplications, in cycles.
		perStep, perCopied = 7, 2
		// Filling the pipeline and storing the sums take as long as this many steps.
		startAndEnd = 16
	)
	copied := float64(t.Rows()+t.Columns()) / float64(t.GroupSize)
	step := float64(t.ItemRows*t.ItemColumns) + perStep + perCopied*copied
	return t.Turns(harness.CeilDiv(tiles, units)) * step * float64(depth+startAndEnd)
}
