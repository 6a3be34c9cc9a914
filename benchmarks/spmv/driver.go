// Package spmv multiplies a sparse matrix by a vector.
//
// As in Parboil, arranging the matrix for the kernel is part of loading it, and is not timed.
package spmv

import (
	"io"

	"clsuite/harness"
	"clsuite/harness/kit/floatfile"
)

// The kernels index rows and entries as uint, and may look one tile past the last.
const (
	maxRows    = 1 << 30
	maxEntries = 1 << 31
)

type input struct {
	matrix
	x []float32
	// random is set where the entries have independent signs.
	random bool
	// stored is the folder's own output, if it has one.
	stored []float32
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	load := generate
	if c.Folder() != nil {
		load = read
	}
	in, err := load(c)
	if err != nil {
		return err
	}
	if c.SecondInput() || c.Folder() == nil {
		c.Generate(func() { in.drawNumbers(c) })
	}
	n := in.size()
	starts := harness.InputFrom(c, "starts", in.starts)
	columns := harness.InputFrom(c, "columns", in.columns)
	values := harness.InputFrom(c, "values", in.values)
	x := harness.InputFrom(c, "x", in.x)

	y := harness.Output[float32](c, "y", n)
	y.Expect(in.check())
	c.Save("spmv.out", func(w io.Writer) error { return floatfile.WriteCounted(w, y.Result()) })

	size := c.GroupSize("WGS")
	switch c.Kind() {
	case "cpu":
		sliced, rows := in.sliced()
		c.Launch("multiply", harness.Cover(sliced.size(), size), harness.Derived(c, "slice_starts", sliced.starts),
			harness.Derived(c, "slice_columns", sliced.columns), harness.Derived(c, "slice_values", sliced.values),
			x, y, harness.Derived(c, "rows", rows), uint32(n))
	case "gpu":
		launchBlocks(c, in.matrix, size, starts, columns, values, x, y)
	default:
		c.Launch("multiply", harness.Cover(n, size), starts, columns, values, x, y, uint32(n))
	}
	c.Work(harness.Work{Bytes: 8*in.entries() + 8*n + 4*len(in.x), Flops: 2 * in.entries(), Items: in.entries()})
	return nil
}
