package product

import (
	"fmt"
	"math/bits"

	"clsuite/benchmarks/internal/matrix"
	"clsuite/harness"
)

// CyclesToWake estimates what it adds to a launch that this many cores take part. The first is awake.
func CyclesToWake(groups int) float64 {
	const second, further = 20000, 1000
	return float64(min(groups-1, 1)*second + groups*further)
}

// A Core is what a plan for a CPU assumes of one compute unit.
type Core struct {
	// Lanes counts the elements of a vector register.
	Lanes, Registers int
	// Cache counts the elements that the core's own cache holds.
	Cache int
}

// CoreOf tells the rest from the vectors' width, which is all that OpenCL reports. Cores with
// AVX-512 have 32 registers and 1 MiB or more, and the others at least 16 and 256 KiB.
func CoreOf[T matrix.Real](d harness.Device) Core {
	const narrowest, widest, floatBytes, cacheInVectors = 4, 16, 4, 16 << 10
	floats := min(max(powerOfTwoIn(d.VectorWidth), narrowest), widest)
	core := Core{Lanes: floats * floatBytes / matrix.Bytes[T](), Registers: 16}
	if core.Cache = cacheInVectors * core.Lanes; floats == widest {
		core.Registers = 32
	}
	return core
}

func powerOfTwoIn(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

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

// GivenTo reads the defines.
func GivenTo(c *harness.Case) GivenTile {
	return GivenTile{CountOrOpen(c, "ITEM_ROWS"), CountOrOpen(c, "ITEM_COLUMNS")}
}

// Check refuses a tile that is not of whole vectors, or that would take very long to compile.
func (t GivenTile) Check() error {
	const mostRows, mostColumns = 256, 32
	if t.Rows > mostRows || t.Rows%Run != 0 {
		return fmt.Errorf("define ITEM_ROWS is %d, and must be a multiple of %d up to %d", t.Rows, Run, mostRows)
	}
	if t.Columns > mostColumns {
		return fmt.Errorf("define ITEM_COLUMNS is %d, and must be at most %d", t.Columns, mostColumns)
	}
	return nil
}

// CountOrOpen returns a define that is a count, or 0 if it is left to the driver.
func CountOrOpen(c *harness.Case, name string) int {
	if c.DefinedOr(name, 0) == 0 {
		return 0
	}
	return c.DefinedSize(name)
}

// Tiles returns those worth choosing from that have at most these rows and columns. There is at least one.
func (core Core) Tiles(given GivenTile, rows, columns int) (tiles []RegisterTile) {
	const mostVectors, mostColumns = 4, 16
	lanes := min(core.Lanes, powerOfTwoIn(rows))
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

// ScratchForEach declares working memory for each work-group, in pages of its own. It returns the
// distance between them as a kernel's Index.
func ScratchForEach[T matrix.Real](c *harness.Case, groups, elements int) (*harness.Buffer[T], any) {
	const pageBytes = 4096
	each := RoundUp(elements, pageBytes/matrix.Bytes[T]())
	return harness.Scratch[T](c, "scratch", groups*each), c.Index(each)
}

// RoundUp returns the least multiple that is n or more.
func RoundUp(n, multiple int) int { return harness.CeilDiv(n, multiple) * multiple }

// Evenly returns the size of the fewest equal blocks, of about most or less, that cover an extent.
func Evenly(extent, most, multiple int) int {
	return RoundUp(harness.CeilDiv(extent, harness.CeilDiv(extent, max(most, 1))), multiple)
}
