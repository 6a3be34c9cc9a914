package trsm

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/triangular"
	"clsuite/harness/verify"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

func (s system[T]) check(reference func() []float64) func(got []T) verify.Result {
	elements := len(s.b.Data)
	return verify.WithRMS(func(got []T) verify.Result {
		want := reference()
		result := verify.Within(got, func(i int) (float64, float64) { return want[i], want[elements] })
		if result.Mismatches > 0 {
			return result
		}
		ratio, column := s.residualRatio(got)
		if !(ratio <= residualLimit) {
			return result.And("LAPACK's test", verify.Fail(
				"the solver is not backward stable: the residual ratio of right-hand side %d is %.3g, and may be %d",
				column, ratio, residualLimit))
		}
		result.MaxShare = max(result.MaxShare, ratio/residualLimit)
		return result
	}, func(i int) (float64, float64) { return reference()[i], reference()[elements+1] })
}

// spreadColumns returns count of the right-hand sides, spread evenly from the first to the last.
func (s system[T]) spreadColumns(count int) []int {
	columns := make([]int, count)
	for i := range columns {
		columns[i] = i * (s.rhs - 1) / max(count-1, 1)
	}
	return columns
}

// inPanels passes on the columns in parallel, a few at a time, so that their panel stays in a core's cache.
// first is where they start in the list.
func inPanels(columns []int, work func(first int, columns []int)) {
	const width = 64
	datasets.Parallel(harness.CeilDiv(len(columns), width), func(start, end int) {
		for first := start * width; first < min(end*width, len(columns)); first += width {
			work(first, columns[first:min(first+width, len(columns))])
		}
	})
}

// panel returns some columns of B or of X, times a factor.
func (s system[T]) panel(from []T, factor T, columns []int) blas64.General {
	width := len(columns)
	panel := blas64.General{Rows: s.a.N, Cols: width, Stride: width, Data: make([]float64, s.a.N*width)}
	for i := range panel.Data {
		panel.Data[i] = float64(factor) * float64(from[s.view.Index(i/width, columns[i%width])])
	}
	return panel
}

// reference returns X in float64, laid out as B is. After it come the error allowed in each element
// and the deviation, which the manifest derives.
func (s system[T]) reference() []float64 {
	n := s.a.N
	a, x := s.a.Block(0, n), make([]float64, len(s.b.Data), len(s.b.Data)+2)
	inPanels(s.spreadColumns(s.rhs)[:s.period], func(_ int, columns []int) {
		panel := s.panel(s.b.Data, s.alpha, columns)
		triangular.Solve(a, panel)
		for i, value := range panel.Data {
			x[s.view.Index(i/panel.Cols, columns[i%panel.Cols])] = value
		}
	})
	for i := range x {
		x[i] = x[s.original(i)]
	}
	largest, rms := floats.Norm(x, math.Inf(1)), floats.Norm(x, 2)/math.Sqrt(float64(len(x)))
	sensitivity := triangular.Sensitivity[T](a)
	return append(x, triangular.Roundings(n)*sensitivity*largest, (4+float64(n)/64)*sensitivity*rms)
}
