package trsm

import (
	"math"

	"clsuite/benchmarks/internal/triangular"
	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// panelWidth is how many right-hand sides are solved together: few enough to stay in a core's cache.
const panelWidth = 64

func (s system[T]) check(reference func() []float64) func(got []T) verify.Result {
	elements := len(s.b.Data)
	return verify.WithRMS(func(got []T) verify.Result {
		want := reference()
		return verify.Within(got, func(i int) (float64, float64) { return want[i], want[elements] })
	}, func(i int) (float64, float64) { return reference()[i], reference()[elements+1] })
}

// reference returns X in float64, laid out as B is. After it come the error allowed in each element
// and the deviation, which the manifest derives.
func (s system[T]) reference() []float64 {
	n := s.a.N
	a, x := s.a.Block(0, n), make([]float64, len(s.b.Data), len(s.b.Data)+2)
	datasets.Parallel(harness.CeilDiv(s.rhs, panelWidth), func(start, end int) {
		for left := start * panelWidth; left < min(end*panelWidth, s.rhs); left += panelWidth {
			width := min(panelWidth, s.rhs-left)
			panel := blas64.General{Rows: n, Cols: width, Stride: width, Data: make([]float64, n*width)}
			for i := range panel.Data {
				panel.Data[i] = float64(s.alpha) * float64(s.b.Data[s.view.Index(i/width, left+i%width)])
			}
			triangular.Solve(a, panel)
			for i, value := range panel.Data {
				x[s.view.Index(i/width, left+i%width)] = value
			}
		}
	})
	largest, rms := floats.Norm(x, math.Inf(1)), floats.Norm(x, 2)/math.Sqrt(float64(len(x)))
	sensitivity := triangular.Sensitivity[T](a)
	return append(x, triangular.Roundings(n)*sensitivity*largest, (4+float64(n)/64)*sensitivity*rms)
}
