package trsm

import (
	"math"

	"clsuite/benchmarks/internal/triangular"
	"clsuite/datasets"
	"clsuite/harness"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// panelWidth is how many right-hand sides are solved together: few enough to stay in a core's cache.
const panelWidth = 64

// reference returns X in float64, laid out as B is, and after it the error allowed in each element.
func (s system[T]) reference() []float64 {
	n := s.a.N
	a, x := s.a.Block(0, n), make([]float64, len(s.b.Data), len(s.b.Data)+1)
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
	return append(x, triangular.RelativeError[T](a)*floats.Norm(x, math.Inf(1)))
}
