package spmv

import (
	"math"
	"slices"

	"clsuite/datasets"
	"clsuite/harness"
)

const (
	lengthSeed datasets.Seed = iota + 820
	columnSeed
	scaleSeed
	valueSeed
	vectorSeed
)

// generate makes the structure of a matrix with about per_row entries in a row. Entries that fall on
// the same column stay apart, as they do when a file repeats one.
func generate(c *harness.Case) (input, error) {
	// Some rows are longer than per_row, so this limit leaves room.
	const maxGenerated = maxEntries / 4
	n := c.SizeUpTo("n", maxGenerated)
	perRow := c.SizeUpTo("per_row", maxGenerated/n)
	if 4*n*perRow > c.Device().MaxBuffer {
		c.Skip("%d rows of %d entries do not fit in the device's largest allocation", n, perRow)
	}
	var shape shape = mesh{n, perRow}
	if c.Text("rows") == "skewed" {
		shape = skewed{n, perRow}
	}
	lengths := make([]uint32, n)
	datasets.Fill(lengths, func(row int) uint32 { return uint32(shape.length(row)) })
	in := input{matrix: newMatrix(lengths), x: make([]float32, n)}
	c.Generate(func() { in.placeEntries(shape) })
	return in, nil
}

// placeEntries gives each row's entries their columns.
func (m matrix) placeEntries(shape shape) {
	datasets.Parallel(m.size(), func(start, end int) {
		for row := start; row < end; row++ {
			first, last := int(m.starts[row]), int(m.starts[row+1])
			for entry := first; entry < last; entry++ {
				m.columns[entry] = uint32(shape.column(row, entry-first))
			}
			slices.Sort(m.columns[first:last])
		}
	})
}

// drawNumbers gives the entries and x random values. The matrix keeps its structure, which decides the launches.
func (in *input) drawNumbers(c *harness.Case) {
	// Rows differ in scale, as in a stiffness matrix, so that one tolerance for all would not do.
	const octaves = 30
	scales, values, vector := c.Seed(scaleSeed), c.Seed(valueSeed), c.Seed(vectorSeed)
	datasets.Parallel(in.size(), func(start, end int) {
		for row := start; row < end; row++ {
			scale := math.Ldexp(1, scales.Below(row, octaves))
			for entry := int(in.starts[row]); entry < int(in.starts[row+1]); entry++ {
				in.values[entry] = float32(scale * values.Between(entry, -1, 1))
			}
		}
	})
	datasets.Fill(in.x, func(i int) float32 { return float32(vector.Between(i, 0, 1)) })
	in.random, in.stored = true, nil
}

// A shape says where a matrix's entries are.
type shape interface {
	length(row int) int
	column(row, k int) int
}

// mesh is like a finite-element matrix. The unknowns of a node share their columns, which are
// those of nearby nodes, and a few nodes have twice as many neighbours.
type mesh struct{ n, perRow int }

const unknownsPerNode = 3

func (m mesh) length(row int) int {
	const nodesPerBusyNode = 24
	node := row / unknownsPerNode
	length := 1 + lengthSeed.Below(2*node, 2*m.perRow-1)
	if lengthSeed.Below(2*node+1, nodesPerBusyNode) == 0 {
		return 2 * length
	}
	return length
}

func (m mesh) column(row, k int) int {
	const reach = 400 // nodes to either side
	node := row / unknownsPerNode
	neighbour := node - reach + columnSeed.Below(node<<32+k/unknownsPerNode, 2*reach+1)
	return ((neighbour*unknownsPerNode+k%unknownsPerNode)%m.n + m.n) % m.n
}

// skewed is like a matrix of web links. Half of the rows are empty, one is full, and the lengths of
// the others follow a power law.
type skewed struct{ n, perRow int }

func (s skewed) length(row int) int {
	const finest = 1 << 20
	switch {
	case row == s.n/2:
		return s.n
	case lengthSeed.Below(2*row, 2) == 0:
		return 0
	}
	// The mean of 1/√u, for u uniform in (0, 1], is 2.
	return int(float64(s.perRow) * math.Sqrt(finest/float64(1+lengthSeed.Below(2*row+1, finest))))
}

func (s skewed) column(row, k int) int { return columnSeed.Below(row<<32+k, s.n) }
