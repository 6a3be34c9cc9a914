package sgemm

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness/verify"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// printedError is the relative error of the six digits with which Parboil prints a result.
const printedError = 5e-6

// reference returns C in float64. gonum's product is blocked and parallel. It is also row-major,
// and so sees each matrix as its transpose: Cᵀ = (B)ᵀ·Aᵀ.
func (p problem) reference() []float64 {
	c := blas64.General{Rows: p.n, Cols: p.m, Stride: p.m, Data: make([]float64, p.m*p.n)}
	blas64.Gemm(blas.Trans, blas.NoTrans, 1, widen(p.bt.Data, p.n), widen(p.a.Data, p.m), 0, c)
	return c.Data
}

func widen(values []float32, width int) blas64.General {
	wide := make([]float64, len(values))
	datasets.Fill(wide, func(i int) float64 { return float64(values[i]) })
	return blas64.General{Rows: len(values) / width, Cols: width, Stride: width, Data: wide}
}

// check applies the tolerance that the manifest derives.
func (p problem) check(got []float32, want []float64) verify.Result {
	roundings := float64(p.k + 1)
	if p.random {
		roundings = min(roundings, 4*math.Sqrt(roundings))
	}
	aNorms, bNorms := rowNorms(p.a.Data, p.m), rowNorms(p.bt.Data, p.n)
	allowed := func(i int) float64 {
		return roundings * (verify.Roundoff32*aNorms[i%p.m]*bNorms[i/p.m] + 2*verify.Underflow32)
	}
	result := verify.Within(got, func(i int) (float64, float64) { return want[i], allowed(i) })
	if p.stored == nil {
		return result
	}
	// The stored result has rounding errors of its own.
	return result.And("the dataset's output", verify.Within(got, func(i int) (float64, float64) {
		stored := float64(p.stored[i])
		return stored, 2*allowed(i) + printedError*math.Abs(stored)
	}))
}

// rowNorms returns the Euclidean length of each row of a column-major matrix.
func rowNorms(values []float32, rows int) []float64 {
	norms := make([]float64, rows)
	for ; len(values) > 0; values = values[rows:] {
		for i, value := range values[:rows] {
			norms[i] += float64(value) * float64(value)
		}
	}
	for i, squares := range norms {
		norms[i] = math.Sqrt(squares)
	}
	return norms
}
