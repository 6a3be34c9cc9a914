package spmv

import (
	"cmp"
	"slices"

	"clsuite/datasets"
)

// A matrix is in compressed rows: row i owns the entries from starts[i] up to starts[i+1].
type matrix struct {
	starts, columns []uint32
	values          []float32
}

func (m matrix) size() int { return len(m.starts) - 1 }

func (m matrix) entries() int { return int(m.starts[m.size()]) }

func (m matrix) length(row uint32) uint32 { return m.starts[row+1] - m.starts[row] }

// newMatrix makes room for rows of the given lengths.
func newMatrix(lengths []uint32) matrix {
	starts := make([]uint32, len(lengths)+1)
	for row, length := range lengths {
		starts[row+1] = starts[row] + length
	}
	room := max(starts[len(lengths)], 1) // OpenCL has no empty buffers
	return matrix{starts, make([]uint32, room), make([]float32, room)}
}

// lanes is the number of rows in a slice.
const lanes = 16

// sliced returns the layout of cpu.cl: a matrix whose rows are slices and whose entries are vectors,
// and the row of m that each lane holds.
func (m matrix) sliced() (matrix, []uint32) {
	// Sorting only nearby rows keeps the parts of x that they use in the cache.
	const window = 16 * lanes
	rows := make([]uint32, m.size())
	datasets.Fill(rows, func(i int) uint32 { return uint32(i) })
	for nearby := range slices.Chunk(rows, window) {
		slices.SortStableFunc(nearby, func(a, b uint32) int { return cmp.Compare(m.length(b), m.length(a)) })
	}
	starts := []uint32{0}
	for slice := range slices.Chunk(rows, lanes) {
		starts = append(starts, starts[len(starts)-1]+m.length(slice[0]))
	}

	room := lanes * int(max(starts[len(starts)-1], 1))
	result := matrix{starts, make([]uint32, room), make([]float32, room)}
	for i, row := range rows {
		at := lanes*int(starts[i/lanes]) + i%lanes
		for entry := m.starts[row]; entry < m.starts[row+1]; entry, at = entry+1, at+lanes {
			result.columns[at], result.values[at] = m.columns[entry], m.values[entry]
		}
	}
	return result, rows
}
