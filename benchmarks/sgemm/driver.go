// Package sgemm multiplies two dense matrices in single precision: C = A·B.
//
// As in Parboil, the inputs are A and the transpose of B, and all matrices are column-major.
package sgemm

import (
	"io"

	"clsuite/benchmarks/internal/matrix"
	"clsuite/benchmarks/internal/product"
	"clsuite/harness"
	"clsuite/harness/verify"
)

// Drive declares one case.
func Drive(c *harness.Case) error {
	load := generate
	if c.Folder() != nil {
		load = read
	}
	p, err := load(c)
	if err != nil {
		return err
	}
	out := harness.Output[float32](c, "c", p.m*p.n)
	out.Expect(verify.WithRMS(p.check(harness.Cached(c, "product", p.reference)), p.element))
	c.Save("matrix3.txt", func(w io.Writer) error { return writeMatrix(w, dense{p.m, p.n, out.Result()}) })

	tiling, err := product.Plan[float32](c)
	if err != nil {
		return err
	}
	depth := tiling.PadDepth(p.k)
	a, aSlivers := slivers(c, "packed_a", p.a, p.m, tiling.Rows, depth)
	bt, bSlivers := slivers(c, "packed_bt", p.bt, p.n, tiling.Columns, depth)
	tilesDown := harness.CeilDiv(p.m, tiling.Rows)
	bands := harness.CeilDiv(tilesDown, c.DefinedSize("BAND"))
	over := harness.Groups(harness.CeilDiv(tilesDown, bands), tiling.GroupSize).
		By(harness.Groups(harness.CeilDiv(p.n, tiling.Columns), 1)).By(harness.Groups(bands, 1))
	c.Launch("sgemm", over, a, aSlivers, bt, bSlivers, uint32(p.m), uint32(p.n), uint32(depth), out)
	c.Work(harness.Work{Bytes: 4 * (p.m*p.k + p.n*p.k + p.m*p.n), Flops: 2 * p.m * p.n * p.k})
	return nil
}

// A problem is A of m × k and Bᵀ of n × k.
type problem struct {
	m, n, k int
	a, bt   *harness.Buffer[float32]
	// random is set where the elements are independent, and so are the rounding errors.
	random bool
	// stored is the dataset's own C, if it has one.
	stored []float32
}

// slivers returns an operand as the product can read it, with the kernel's Slivers argument.
// It is read in place where its shape allows. A CPU always gets a packed copy, because lines
// that lie far apart fall into few sets of its caches.
func slivers(c *harness.Case, name string, operand *harness.Buffer[float32], rows, tile, paddedDepth int) (*harness.Buffer[float32], [4]uint32) {
	depth := len(operand.Data) / rows
	if c.Kind() != "cpu" && rows >= tile && rows%product.Run == 0 && depth == paddedDepth {
		return operand, [4]uint32{uint32(rows), 1, uint32(rows - tile)}
	}
	from := product.Operand[float32]{Buffer: operand, View: matrix.ColumnMajor(rows), Rows: rows, Depth: depth, Tile: tile}
	return product.Pack(c, name, from, paddedDepth), [4]uint32{uint32(tile), uint32(paddedDepth), uint32((rows - 1) / tile * tile)}
}
