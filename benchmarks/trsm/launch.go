package trsm

import (
	"fmt"

	"clsuite/harness"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/product"
)

func launch[T matrix.Real](c *harness.Case, s system[T], x *harness.Buffer[T]) (err error) {
	solver := bySlivers
	if c.Kind() == "gpu" {
		if solver, err = planGPU[T](c, s.a.N, s.rhs); err != nil {
			return err
		}
	}
	// With the unknowns in the opposite order, an upper triangle is a lower one.
	if s.a.Upper {
		s.a, s.view = s.a.Reversed(), s.view.UpsideDown(s.a.N)
	}
	if c.Kind() == "cpu" {
		return launchOnCPU(c, s, x)
	}
	if solver != bySubstitution {
		return launchTiled(c, s, x, solver)
	}
	matrix.DefineReal[T](c)
	c.Stage("solve")
	launchSteps(c, "substitute", harness.Groups(s.rhs, c.Defined("PANEL_WGS")), harness.CeilDiv(s.a.N, c.Defined("PANEL")),
		s.a.Buffer, s.a.View.Arg(c), uint32(s.a.N), matrix.Flag(s.a.Unit), s.alpha, s.b, x, s.view.Arg(c))
	return nil
}

func launchTiled[T matrix.Real](c *harness.Case, s system[T], x *harness.Buffer[T], solver int) error {
	a := s.a
	tiling, err := product.Plan[T](c)
	if err != nil {
		return err
	}
	block := tiling.Rows
	if block%tiling.Depth != 0 {
		return fmt.Errorf("the defines give tiles of %d rows, which must be a multiple of DEPTH", block)
	}
	planRing[T](c, tiling)

	c.Stage("pack")
	padded := harness.CeilDiv(a.N, block) * block
	packed := product.Pack(c, "packed", product.Operand[T]{
		Buffer: a.Buffer, View: a.View, Rows: a.N, Depth: a.N, Tile: block, LowerTriangular: true,
	}, padded)

	c.Stage("solve")
	slivers := harness.CeilDiv(s.rhs, tiling.Columns)
	solved := harness.Scratch[T](c, "solved", slivers*tiling.Columns*padded)
	args := []any{packed, uint32(a.N), matrix.Flag(a.Unit), uint32(s.rhs), s.alpha, s.b, x, s.view.Arg(c), solved}
	if solver == bySlivers {
		c.Launch("solve", harness.Groups(slivers, tiling.GroupSize), args...)
	} else {
		launchSteps(c, "solve_step", harness.Groups(slivers, tiling.GroupSize), padded/block, args...)
	}
	return nil
}

// A place of diagonal.cl's ring takes product.Run lines of local memory.
const fewestPlaces, mostPlaces = 2, 8

func ringFits[T matrix.Real](c *harness.Case, tileRows, tileColumns int) bool {
	return fewestPlaces*product.Run*(tileRows+tileColumns) <= matrix.LocalElements[T](c)
}

// planRing sizes diagonal.cl's ring, which shares its local memory with the product.
func planRing[T matrix.Real](c *harness.Case, tiling product.Tiling) {
	if !ringFits[T](c, tiling.Rows, tiling.Columns) {
		c.Skip("tiles of %d × %d need more local memory than the device has", tiling.Rows, tiling.Columns)
	}
	lines := tiling.Depth
	if tiling.AnyShape {
		lines *= c.Defined("STAGES")
	}
	lines = max(lines, fewestPlaces*product.Run)
	c.Define("STAGED_LINES", lines)
	c.Define("PLACES", min(lines/product.Run, mostPlaces))
}

// launchSteps launches a kernel for each block row, over that one and those below it.
func launchSteps(c *harness.Case, kernel string, across harness.Range, blockRows int, args ...any) {
	for step := range blockRows {
		down := blockRows - step
		// Before the first block row is solved, there is nothing to take out of the others.
		if step == 0 {
			down = 1
		}
		c.Launch(kernel, across.By(harness.Groups(down, 1)), append(args, uint32(step))...)
	}
}
