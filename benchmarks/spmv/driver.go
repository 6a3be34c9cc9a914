// Package spmv multiplies a square sparse matrix by a vector.
//
// As in Parboil, arranging the matrix for the kernel is part of loading it, and is not timed.
package spmv

import (
	"io"

	"clsuite/datasets"
	"clsuite/harness"
)

// The kernels index rows and entries as uint, and may look one tile past the last.
const (
	maxRows    = 1 << 30
	maxEntries = 1 << 31
)

// A matrix is in compressed rows: row i owns the entries from starts[i] up to starts[i+1].
type matrix struct {
	starts, columns []uint32
	values          []float32
}

func (m matrix) size() int { return len(m.starts) - 1 }

func (m matrix) entries() int { return int(m.starts[m.size()]) }

// newMatrix makes room for rows of the given lengths.
func newMatrix(lengths []uint32) matrix {
	starts := make([]uint32, len(lengths)+1)
	for row, length := range lengths {
		starts[row+1] = starts[row] + length
	}
	room := max(starts[len(lengths)], 1) // OpenCL has no empty buffers
	return matrix{starts, make([]uint32, room), make([]float32, room)}
}

type input struct {
	matrix
	x []float32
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
	n := in.size()
	starts := harness.InputFrom(c, "starts", in.starts)
	columns := harness.InputFrom(c, "columns", in.columns)
	values := harness.InputFrom(c, "values", in.values)
	x := harness.InputFrom(c, "x", in.x)

	y := harness.Output[float32](c, "y", n)
	y.Expect(in.check)
	c.Save("spmv.out", func(w io.Writer) error { return datasets.WriteCounted(w, y.Result()) })

	size := c.GroupSize("WGS")
	if c.Variant() == "gpu" {
		// Local memory holds the tile, and a sum for each work-item.
		loads := c.Fit("LOADS", c.Device().LocalMemory/(4*size)-1)
		blocks := in.blocks(size, size*loads)
		c.Launch("multiply", harness.Groups(len(blocks)/2-1, size), starts, columns, values, x, y, harness.Derived(c, "blocks", blocks))
	} else {
		c.Launch("multiply", harness.Cover(n, size), starts, columns, values, x, y, uint32(n))
	}
	c.Work(harness.Work{Bytes: 8*in.entries() + 12*n, Flops: 2 * in.entries(), Items: in.entries()})
	return nil
}

// blocks cuts the rows into runs within both limits, except that a run is never empty. It returns
// the first row and the first entry of each, and then the end.
func (m matrix) blocks(mostRows, mostEntries int) []uint32 {
	blocks, first := []uint32{0, 0}, 0
	for end := 1; end <= m.size(); end++ {
		if end == m.size() || end-first == mostRows || int(m.starts[end+1]-m.starts[first]) > mostEntries {
			blocks, first = append(blocks, uint32(end), m.starts[end]), end
		}
	}
	return blocks
}
