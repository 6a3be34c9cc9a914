// Package product is the host's side of the tiled matrix products in blocks/product.cl and blocks/register_tile.cl.
package product

import (
	"fmt"

	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

// Run is how many neighbouring elements the kernels move as one vector.
const Run = 4

const (
	packGroupSize = 64
	packSteps     = 8
)

// A Tiling is the shape of a work-group's share of a product.
type Tiling struct {
	GroupSize     int
	Rows, Columns int
	// Depth is how many steps of the sum are taken at a time.
	Depth int
	// AnyShape is set where the product takes the defines of blocks/product_slabs.cl.
	AnyShape bool
}

// Plan fits the variant's defines to the device, and selects the variant's form of the product.
func Plan[T matrix.Real](c *harness.Case) (Tiling, error) {
	size, across := fitGroup(c)
	if across < 1 || size%across != 0 || across%2 != 0 && size > 1 {
		return Tiling{}, fmt.Errorf("define ITEMS_ACROSS is %d, and must be even and divide WGS, which is %d", across, size)
	}
	for _, name := range []string{"ITEM_ROWS", "ITEM_COLUMNS"} {
		if value := c.Defined(name); value < 1 || value%Run != 0 {
			return Tiling{}, fmt.Errorf("define %s is %d, and must be a positive multiple of %d", name, value, Run)
		}
	}
	t := Tiling{GroupSize: size, Rows: size / across * c.Defined("ITEM_ROWS"), Columns: across * c.Defined("ITEM_COLUMNS")}

	// The pipeline of gpu takes two steps at a time, and needs a work-item to copy each.
	const fewestSteps = 2
	lines := matrix.LocalElements[T](c) / (t.Rows + t.Columns)
	if t.AnyShape = c.Kind() == "gpu" && size >= fewestSteps; t.AnyShape {
		t.Depth = c.Fit("DEPTH", min(size, lines/c.Fit("STAGES", lines/fewestSteps)))
		c.Define("PRODUCT_gpu", true)
	} else {
		t.Depth = c.Fit("DEPTH", lines)
		c.Define("PRODUCT_portable", true)
	}
	matrix.DefineReal[T](c)
	c.Define("PACK_STEPS", packSteps)
	return t, nil
}

// fitGroup returns the size of a work-group, and how many of its work-items lie side by side.
// A group that the device shrinks still gives a tile of 16 rows or more, which trsm needs.
func fitGroup(c *harness.Case) (size, across int) {
	const fewestRows = 16
	asked := c.DefinedSize("WGS")
	if size = c.GroupSize("WGS"); size == asked {
		return size, c.Defined("ITEMS_ACROSS")
	}
	// Work-items are dealt out in pairs.
	across = c.Fit("ITEMS_ACROSS", max(size/(fewestRows/Run), min(size, 2)))
	if down := size / across; down*c.Defined("ITEM_ROWS") < fewestRows {
		c.Define("ITEM_ROWS", fewestRows/down)
	}
	return size, across
}

// PadDepth rounds the length of a sum up to what the product takes.
func (t Tiling) PadDepth(depth int) int { return harness.CeilDiv(depth, t.Depth) * t.Depth }

// An Operand is a matrix of Rows × Depth that is to be cut into slivers of Tile rows.
// The right-hand factor of a product is given as its transpose.
type Operand[T matrix.Real] struct {
	Buffer            *harness.Buffer[T]
	View              matrix.View
	Rows, Depth, Tile int
	// LowerTriangular leaves each sliver unwritten past its diagonal block.
	LowerTriangular bool
}

// Pack launches the copy of an operand into contiguous slivers of paddedDepth lines, and returns them.
func Pack[T matrix.Real](c *harness.Case, name string, from Operand[T], paddedDepth int) *harness.Buffer[T] {
	count, runs := harness.CeilDiv(from.Rows, from.Tile), from.Tile/Run
	slivers := harness.Scratch[T](c, name, count*from.Tile*paddedDepth)
	// The largest power of two that divides runs.
	size := c.Device().FitGroup(packGroupSize)
	width := min(runs&-runs, size)
	over := harness.Cover(runs, width).By(harness.Cover(harness.CeilDiv(paddedDepth, packSteps), size/width)).By(harness.Cover(count, 1))
	c.Launch("pack", over, from.Buffer, from.View.Arg(c), uint32(from.Rows), uint32(from.Depth),
		matrix.Flag(from.LowerTriangular), slivers, uint32(paddedDepth))
	return slivers
}
