// Package triangular holds what trinv and trsm share: their matrix, and the reference solver with its
// tolerance.
package triangular

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

// TimedSeed is the Seed of a timed input.
const TimedSeed datasets.Seed = 500

// A Matrix is a triangular matrix of N × N on the device.
type Matrix[T matrix.Real] struct {
	Buffer *harness.Buffer[T]
	View   matrix.View
	N      int
	Upper  bool
	// Unit means that the diagonal is ones, and is not stored.
	Unit bool
	// Seed is that of Random.
	Seed datasets.Seed
}

// Declare declares the input "a", with the parameters n, triangle and unit.
func Declare[T matrix.Real](c *harness.Case, view matrix.View) Matrix[T] {
	n := c.Size("n")
	buffer := harness.Input[T](c, "a", view.Index(0, n))
	return Matrix[T]{buffer, view, n, c.Text("triangle") == "upper", c.Bool("unit"), c.Seed(TimedSeed)}
}

// Fill sets the elements. Whatever a kernel must not read becomes NaN: the other triangle, a unit
// diagonal, and the gaps that the view leaves.
func (m Matrix[T]) Fill(element func(row, column int) float64) {
	data := m.Buffer.Data
	datasets.Fill(data, func(int) T { return T(math.NaN()) })
	datasets.Parallel(m.N, func(start, end int) {
		for line := start; line < end; line++ {
			for along := range m.N {
				if row, column := m.inMemoryOrder(along, line); m.stores(row, column) {
					data[m.View.Index(row, column)] = T(element(row, column))
				}
			}
		}
	})
}

// Random returns an element of a well-conditioned matrix of this form. A transposed view has the same
// values in the same places of the buffer.
func (m Matrix[T]) Random(row, column int) float64 {
	switch {
	case m.stores(row, column):
		row, column = m.inMemoryOrder(row, column)
		return element(m.Seed, m.N, row, column)
	case row == column:
		return 1
	}
	return 0
}

// inMemoryOrder swaps a row and a column if the view is the transpose of a column-major one.
func (m Matrix[T]) inMemoryOrder(row, column int) (int, int) {
	if m.View.Down != 1 {
		return column, row
	}
	return row, column
}

// element keeps the matrix well conditioned and yet far from diagonal. Whatever n is, the elements
// off the diagonal give a row a length near 0.6. A band of larger ones lies along the diagonal, so
// that the small blocks there are far from diagonal too.
func element(seed datasets.Seed, n, row, column int) float64 {
	value := seed.Between(column*n+row, -1, 1)
	if row == column {
		return value + math.Copysign(1, value)
	}
	const band = 0.4
	return value * (1/math.Sqrt(float64(n)) + band/math.Abs(float64(row-column)))
}

func (m Matrix[T]) stores(row, column int) bool {
	if row == column {
		return !m.Unit
	}
	return m.Upper == (row < column)
}

// Transposed returns the transpose, in the same buffer.
func (m Matrix[T]) Transposed() Matrix[T] {
	m.View, m.Upper = m.View.Transposed(), !m.Upper
	return m
}

// Reversed returns the matrix with its rows and its columns in the opposite order, in the same buffer.
func (m Matrix[T]) Reversed() Matrix[T] {
	m.View, m.Upper = m.View.UpsideDown(m.N).Transposed().UpsideDown(m.N).Transposed(), !m.Upper
	return m
}
