package product

import (
	"fmt"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// A RegisterTile is the tile of blocks/register_tile.cl.
type RegisterTile struct{ Lanes, Vectors, Columns int }

// Rows returns the tile's height.
func (t RegisterTile) Rows() int { return t.Vectors * t.Lanes }

// Define passes the tile to the kernels.
func (t RegisterTile) Define(c *harness.Case) {
	c.Define("LANES", t.Lanes)
	c.Define("TILE_VECTORS", t.Vectors)
	c.Define("TILE_COLUMNS", t.Columns)
}

// StepCycles estimates the time of one outer product, on a core that starts two multiplications and
// two loads in a cycle.
func (t RegisterTile) StepCycles() float64 {
	// The vectors come from further away than the elements that are broadcast.
	const perVector, perColumn = 0.3, 0.1
	vectors, columns := float64(t.Vectors), float64(t.Columns)
	return max(vectors*columns, vectors+columns+2)/2 + perVector*vectors + perColumn*columns
}

// A GivenTile is what the defines ITEM_ROWS and ITEM_COLUMNS ask for. Each is 0 if it is left open.
type GivenTile struct{ Rows, Columns int }

// GivenTo reads the defines. A tile past any core's registers is cut down, since it would take very long to compile.
func GivenTo(c *harness.Case) (GivenTile, error) {
	const mostRows, mostColumns = 256, 32
	rows, columns := cores.CountOrOpen(c, "ITEM_ROWS"), cores.CountOrOpen(c, "ITEM_COLUMNS")
	if rows%Run != 0 {
		return GivenTile{}, fmt.Errorf("define ITEM_ROWS is %d, and must be a multiple of %d", rows, Run)
	}
	return GivenTile{min(rows, mostRows), min(columns, mostColumns)}, nil
}

// Choices returns the tiles worth choosing from that have at most these rows and columns. There is at least one.
func (given GivenTile) Choices(core cores.Core, rows, columns int) (tiles []RegisterTile) {
	const mostVectors, mostColumns = 4, 16
	lanes := min(core.Lanes, cores.PowerOfTwoIn(rows))
	fewest, most := 1, min(mostVectors, rows/lanes)
	if given.Rows > 0 {
		lanes = min(lanes, given.Rows&-given.Rows)
		fewest = min(given.Rows, rows) / lanes
		most = fewest
	}
	for vectors := most; vectors >= fewest; vectors-- {
		// A step also holds a line of vectors, and an element in every lane.
		widest, narrowest := min(max((core.Registers-vectors-1)/vectors, 1), mostColumns, columns), 1
		if given.Columns > 0 {
			widest = min(given.Columns, columns)
			narrowest = widest
		}
		for width := widest; width >= narrowest; width-- {
			tiles = append(tiles, RegisterTile{lanes, vectors, width})
		}
	}
	return tiles
}
