package trsm

import (
	"math"
	"slices"

	"clsuite/harness/kit/matrix"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// residualLimit is the threshold of LAPACK's own tests.
const residualLimit = 30

// residualColumns returns the right-hand sides whose residual is checked. A residual costs as much as a solve,
// and cannot be cached. A well-conditioned matrix has a tight bound on each element, so there a few are enough.
func (s system[T]) residualColumns() []int {
	const few = 16
	if s.family == random {
		return s.spreadColumns(min(s.rhs, few))
	}
	return s.spreadColumns(s.period)
}

// residualRatio returns the test ratio of LAPACK's xTRT02, ‖α·b − A·x‖₁ / (‖A‖₁·‖x‖₁·u), for the right-hand side
// where it is largest. A backward stable solver keeps it near 1, whatever the condition of A.
func (s system[T]) residualRatio(x []T) (ratio float64, column int) {
	a, columns := s.a.Block(0, s.a.N), s.residualColumns()
	oneRounding := largestColumnSum(a) * matrix.Roundoff[T]()
	ratios := make([]float64, len(columns))
	inPanels(columns, func(first int, columns []int) {
		product := s.panel(x, 1, columns)
		blas64.Trmm(blas.Left, blas.NoTrans, 1, a, product)
		for j, column := range columns {
			var residual, size float64
			for row := range a.N {
				at := s.view.Index(row, column)
				residual += math.Abs(float64(s.alpha)*float64(s.b.Data[at]) - product.Data[row*product.Stride+j])
				size += math.Abs(float64(x[at]))
			}
			if residual != 0 {
				ratios[first+j] = residual / size / oneRounding
			}
		}
	})
	// Max gives NaN if there is one.
	ratio = slices.Max(ratios)
	return ratio, columns[slices.IndexFunc(ratios, func(r float64) bool { return r == ratio || math.IsNaN(r) })]
}

// largestColumnSum returns the 1-norm of a matrix that has zeros in its other triangle.
func largestColumnSum(a blas64.Triangular) float64 {
	sums := make([]float64, a.N)
	for row := range slices.Chunk(a.Data, a.Stride) {
		for column, element := range row {
			sums[column] += math.Abs(element)
		}
	}
	return slices.Max(sums)
}
