package trinv

import (
	"math"

	"clsuite/benchmarks/internal/matrix"
	"clsuite/benchmarks/internal/triangular"
	"clsuite/datasets"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// reference solves each block against the identity, and returns the inverses with the error
// allowed in each element. The other triangle must be zero exactly.
func reference[T matrix.Real](a triangular.Matrix[T], size int) (inverses, allowed []float64) {
	inverses, allowed = make([]float64, a.InversesLength(size)), make([]float64, a.InversesLength(size))
	area := size * size
	datasets.Parallel(len(inverses)/area, func(start, end int) {
		for index := start; index < end; index++ {
			// The transpose's inverse in row-major order is the inverse in column-major order.
			block := a.Transposed().Block(index*size, size)
			inverse := blas64.General{Rows: size, Cols: size, Stride: size, Data: inverses[index*area:][:area]}
			for i := range size {
				inverse.Data[i*size+i] = 1
			}
			triangular.Solve(block, inverse)

			bound := triangular.RelativeError[T](block) * floats.Norm(inverse.Data, math.Inf(1))
			for i := range area {
				if row, column := i%size, i/size; row == column || a.Upper == (row < column) {
					allowed[index*area+i] = bound
				}
			}
		}
	})
	return inverses, allowed
}
