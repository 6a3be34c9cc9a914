package trsm

import (
	"fmt"
	"math"

	"clsuite/benchmarks/internal/matrix"
	"clsuite/benchmarks/internal/triangular"
	"clsuite/datasets"
	"clsuite/harness"
)

const bSeed datasets.Seed = 510

// Between these, no element of X overflows in float, and none that matters is subnormal.
const minAlpha, maxAlpha = 1e-20, 1e20

// A system is a·X = alpha·B, whatever the side and the transposition: X·A = αB is Aᵀ·Xᵀ = αBᵀ.
type system[T matrix.Real] struct {
	a     triangular.Matrix[T]
	alpha T
	b     *harness.Buffer[T]
	// view shows B, and X too, with one of the rhs right-hand sides in each column.
	view matrix.View
	rhs  int
}

func generate[T matrix.Real](c *harness.Case) (system[T], error) {
	n, rhs, alpha := matrix.Extent(c, "n"), matrix.Extent(c, "rhs"), c.Float("alpha")
	if size := math.Abs(alpha); size != 0 && !(size >= minAlpha && size <= maxAlpha) {
		return system[T]{}, fmt.Errorf("parameter alpha is %g, and must be 0 or of a size from %g to %g", alpha, minAlpha, maxAlpha)
	}
	s := system[T]{alpha: T(alpha), view: matrix.ColumnMajor(n), rhs: rhs}
	s.a = triangular.Generate[T](c, matrix.ColumnMajor(n))
	s.b = harness.Input[T](c, "b", n*rhs)
	datasets.Fill(s.b.Data, func(i int) T { return T(bSeed.Between(i, -1, 1)) })

	if c.Bool("transpose") {
		s.a = s.a.Transposed()
	}
	if c.Text("side") == "right" {
		s.a, s.view = s.a.Transposed(), matrix.ColumnMajor(rhs).Transposed()
	}
	return s, nil
}
