package trinv

import (
	"math"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/triangular"
	"clsuite/harness/verify"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// bounds are a block's error allowed in each element, and its deviation. The manifest derives them.
type bounds struct{ allowed, deviation float64 }

func check[T matrix.Real](a triangular.Matrix[T], size int) func(got []T) verify.Result {
	expected := sync.OnceValues(func() ([]float64, []bounds) { return reference(a, size) })
	element := func(i int) (float64, bounds) {
		inverses, blocks := expected()
		if row, column := i%size, i/size%size; row != column && a.Upper != (row < column) {
			return 0, bounds{}
		}
		return inverses[i], blocks[i/(size*size)]
	}
	return verify.WithRMS(func(got []T) verify.Result {
		return verify.Within(got, func(i int) (float64, float64) {
			value, b := element(i)
			return value, b.allowed
		})
	}, func(i int) (float64, float64) {
		value, b := element(i)
		return value, b.deviation
	})
}

// reference solves each block against the identity.
func reference[T matrix.Real](a triangular.Matrix[T], size int) ([]float64, []bounds) {
	area := size * size
	inverses := make([]float64, inversesLength(a.N, size))
	blocks := make([]bounds, len(inverses)/area)
	datasets.Parallel(len(blocks), func(start, end int) {
		for index := start; index < end; index++ {
			// The transpose's inverse in row-major order is the inverse in column-major order.
			block := a.Transposed().Block(index*size, size)
			inverse := blas64.General{Rows: size, Cols: size, Stride: size, Data: inverses[index*area:][:area]}
			for i := range size {
				inverse.Data[i*size+i] = 1
			}
			triangular.Solve(block, inverse)

			sensitivity := triangular.Sensitivity[T](block)
			largest, rms := floats.Norm(inverse.Data, math.Inf(1)), floats.Norm(inverse.Data, 2)/math.Sqrt(float64(area/2))
			blocks[index] = bounds{triangular.Roundings(size) * sensitivity * largest, 4 * sensitivity * rms}
		}
	})
	return inverses, blocks
}
