// Package trsm solves op(A)·X = αB or X·op(A) = αB, for a triangular A and many right-hand sides.
package trsm

import (
	"fmt"
	"math/bits"

	"clsuite/benchmarks/internal/matrix"
	"clsuite/benchmarks/internal/product"
	"clsuite/benchmarks/internal/triangular"
	"clsuite/harness"
)

// Drive declares one case.
func Drive(c *harness.Case) error {
	if c.Text("type") == "double" {
		return drive[float64](c)
	}
	return drive[float32](c)
}

func drive[T matrix.Real](c *harness.Case) error {
	s, err := generate[T](c)
	if err != nil {
		return err
	}
	x := harness.Output[T](c, "x", len(s.b.Data))
	x.Expect(s.check(harness.Cached(c, "solution and bounds", s.reference)))

	n := s.a.N
	c.Work(harness.Work{
		Bytes: (n*(n+1)/2 + 2*n*s.rhs) * matrix.Bytes[T](), Flops: n * n * s.rhs, Arithmetic: matrix.Arithmetic[T](),
	})
	return launch(c, s, x)
}

func launch[T matrix.Real](c *harness.Case, s system[T], x *harness.Buffer[T]) error {
	tiling, err := product.Plan[T](c)
	if err != nil {
		return err
	}
	block := tiling.Rows
	if block < triangular.MinBlock || bits.OnesCount(uint(block)) != 1 || block%tiling.Depth != 0 {
		return fmt.Errorf("the defines give tiles of %d rows, which must be a power of two, at least %d, and a multiple of DEPTH", block, triangular.MinBlock)
	}
	// With the unknowns in the opposite order, an upper triangle is a lower one.
	a, view := s.a, s.view
	if a.Upper {
		a, view = a.Reversed(), view.UpsideDown(a.N)
	}

	c.Stage("invert")
	inverses := harness.Scratch[T](c, "inverses", a.InversesLength(block))
	a.Invert(c, block, inverses)

	c.Stage("pack")
	padded := harness.CeilDiv(a.N, block) * block
	packed := product.Pack(c, "packed", product.Operand[T]{
		Buffer: a.Buffer, View: a.View, Rows: a.N, Depth: a.N, Tile: block, BelowDiagonal: true,
	}, padded)

	c.Stage("solve")
	slivers := harness.CeilDiv(s.rhs, tiling.Columns)
	solved := harness.Scratch[T](c, "solved", slivers*tiling.Columns*padded)
	c.Launch("solve", harness.Groups(harness.CeilDiv(slivers, c.DefinedSize("SLIVERS")), tiling.GroupSize),
		packed, inverses, uint32(a.N), uint32(s.rhs), s.alpha, s.b, x, view.Arg(c), solved)
	return nil
}
