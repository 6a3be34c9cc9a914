package trsm

import (
	"fmt"
	"math"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/triangular"
)

const bSeed datasets.Seed = 510

// The second input's right-hand sides repeat after this many, which makes its reference cheap. No tile has a
// prime size.
const secondPeriod = 61

// Between these, no element of X overflows in float, and none that matters is subnormal.
const minAlpha, maxAlpha = 1e-20, 1e20

// The values of the axis matrix.
const (
	random      = "random"
	gaussian    = "gaussian"
	differences = "differences"
)

// A system is a·X = alpha·B, whatever the side and the transposition: X·A = αB is Aᵀ·Xᵀ = αBᵀ.
type system[T matrix.Real] struct {
	a triangular.Matrix[T]
	// family is the value of the axis matrix. It decides the data and the check, and never the solver.
	family string
	alpha  T
	b      *harness.Buffer[T]
	// view shows B, and X too, with one of the rhs right-hand sides in each column.
	view matrix.View
	rhs  int
	// period is how many right-hand sides come before they repeat, or rhs if they do not.
	period int
}

func generate[T matrix.Real](c *harness.Case) (system[T], error) {
	n, rhs, alpha := matrix.Extent(c, "n"), matrix.Extent(c, "rhs"), c.Float("alpha")
	if size := math.Abs(alpha); size != 0 && !(size >= minAlpha && size <= maxAlpha) {
		return system[T]{}, fmt.Errorf("parameter alpha is %g, and must be 0 or of a size from %g to %g",
			alpha, minAlpha, maxAlpha)
	}
	s := system[T]{family: c.AddedText("matrix", random), alpha: T(alpha), view: matrix.ColumnMajor(n), rhs: rhs}
	if s.family != random && s.family != gaussian && s.family != differences {
		return s, fmt.Errorf("parameter matrix is %s, and must be %s, %s or %s", s.family, random, gaussian, differences)
	}
	s.a = triangular.Declare[T](c, matrix.ColumnMajor(n))
	s.b = harness.Input[T](c, "b", n*rhs)
	if c.Bool("transpose") {
		s.a = s.a.Transposed()
	}
	if c.Text("side") == "right" {
		s.a, s.view = s.a.Transposed(), matrix.ColumnMajor(rhs).Transposed()
	}
	if s.period = rhs; c.SecondInput() {
		s.period = min(rhs, secondPeriod)
	}
	c.Generate(func() {
		s.fillA()
		s.fillB(s.b.Data, c.Seed(bSeed))
	})
	return s, nil
}

func (s system[T]) fillA() {
	switch s.family {
	case gaussian:
		s.a.Fill(s.hardFactor().at)
	case differences:
		factor := s.hardFactor()
		s.a.Fill(func(row, column int) float64 {
			return factor.times(row, func(k int) float64 { return s.a.Random(k, column) })
		})
	default:
		s.a.Fill(s.a.Random)
	}
}

// fillB draws the right-hand sides from a seed. Those of an ill-conditioned matrix are its hard factor times
// random ones, so that X is of ordinary size. A random B would make X huge, and that hides a large residual.
func (s system[T]) fillB(b []T, seed datasets.Seed) {
	if s.family == random {
		datasets.Fill(b, func(i int) T { return T(seed.Between(s.original(i), -1, 1)) })
		return
	}
	factor := s.hardFactor()
	datasets.Parallel(s.rhs, func(start, end int) {
		drawn := make([]float64, s.a.N)
		for column := start; column < end; column++ {
			for row := range drawn {
				drawn[row] = seed.Between(s.view.Index(row, column%s.period), -1, 1)
			}
			for row := range drawn {
				b[s.view.Index(row, column)] = T(factor.times(row, func(k int) float64 { return drawn[k] }))
			}
		}
	})
}

// original returns the index of the element of B or X that element i repeats.
func (s system[T]) original(i int) int {
	column := i / s.view.Across % s.rhs
	return i - (column-column%s.period)*s.view.Across
}

// hardFactor returns the factor of A that makes it ill-conditioned.
func (s system[T]) hardFactor() band {
	factor := dampedDifferences(s.a.N)
	if s.family == gaussian {
		factor = gaussianCholesky(s.a.N, s.a.Unit)
	}
	factor.upper = s.a.Upper
	return factor
}
