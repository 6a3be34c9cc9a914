package triangular

import (
	"math"
	"slices"

	"clsuite/datasets"
	"clsuite/harness/kit/matrix"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

const (
	probeSeed = TimedSeed + 1
	// powerSteps brings the estimate of a norm to within about a tenth, from below.
	powerSteps = 6
)

// Block returns the diagonal block that starts at row first, in float64 and in gonum's row-major
// layout. Past the matrix's end it goes on as the identity.
func (m Matrix[T]) Block(first, size int) blas64.Triangular {
	block := blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: size, Stride: size, Data: make([]float64, size*size)}
	if m.Upper {
		block.Uplo = blas.Upper
	}
	datasets.Fill(block.Data, func(i int) float64 {
		row, column := first+i/size, first+i%size
		switch {
		case max(row, column) < m.N && m.stores(row, column):
			return float64(m.Buffer.Data[m.View.Index(row, column)])
		case row == column:
			return 1
		}
		return 0
	})
	return block
}

// Solve overwrites b with a⁻¹·b, by substitution.
func Solve(a blas64.Triangular, b blas64.General) { blas64.Trsm(blas.Left, blas.NoTrans, 1, a, b) }

// Roundings is how many roundings an element of a solution of order n may err by. The manifests
// derive it.
func Roundings(n int) float64 {
	const fixedRoundings = 8
	return 4*math.Sqrt(float64(n)) + fixedRoundings
}

// Sensitivity is the relative error that one rounding in T can cause in a solution of a·x = b.
func Sensitivity[T matrix.Real](a blas64.Triangular) float64 {
	return condition(a) * (matrix.Roundoff[T]() + matrix.Roundoff[float64]())
}

func condition(a blas64.Triangular) float64 { return norm(a, blas64.Trmv) * norm(a, blas64.Trsv) }

// norm estimates by power iteration the 2-norm of what apply does with a.
func norm(a blas64.Triangular, apply func(blas.Transpose, blas64.Triangular, blas64.Vector)) float64 {
	probe := blas64.Vector{N: a.N, Inc: 1, Data: make([]float64, a.N)}
	for i := range probe.Data {
		probe.Data[i] = probeSeed.Bell(i)
	}
	for _, transpose := range slices.Repeat([]blas.Transpose{blas.NoTrans, blas.Trans}, powerSteps) {
		floats.Scale(1/blas64.Nrm2(probe), probe.Data)
		apply(transpose, a, probe)
	}
	return blas64.Nrm2(probe)
}
