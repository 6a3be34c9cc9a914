// Package stencil takes Jacobi steps of a 7-point stencil on a 3-D grid whose faces stay fixed.
package stencil

import (
	"fmt"
	"io"
	"sync"

	"clsuite/harness"
	"clsuite/harness/kit/floatfile"
)

// The kernels index cells as int.
const (
	maxSide  = 1 << 15
	maxCells = 1<<31 - 1
	maxSteps = 100_000
)

const flopsPerUpdate = 8

// A problem is the size of the grid and the number of steps.
type problem struct{ nx, ny, nz, steps int }

func (p problem) cells() int { return p.nx * p.ny * p.nz }

func (p problem) withinLimits() error {
	if max(p.nx, p.ny, p.nz) > maxSide || p.cells() > maxCells {
		return fmt.Errorf("a grid of %d × %d × %d is past the limit of %d cells a side and %d in all", p.nx, p.ny, p.nz, maxSide, maxCells)
	}
	if p.steps < 1 || p.steps > maxSteps {
		return fmt.Errorf("steps is %d, and must be from 1 to %d", p.steps, maxSteps)
	}
	return nil
}

type input struct {
	problem
	grid *harness.Buffer[float32]
	// stored is the folder's own output, if it has one for this number of steps.
	stored []float32
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	load := generate
	if c.Folder() != nil {
		load = read
	}
	in, err := load(c)
	if err != nil {
		return err
	}
	result := harness.Output[float32](c, "result", in.cells())
	reference := harness.CachedTimed(c, "values and exposures", func() []float32 { return in.iterate(in.grid.Data) })
	if c.SecondInput() {
		reference, in.stored = sync.OnceValue(in.drawSecond(c.Seed(noiseSeed), in.grid.Data)), nil
	}
	result.Shaped(harness.Along("z", in.nz), harness.Along("y", in.ny), harness.Along("x", in.nx))
	result.Expect(check(reference, in.stored))
	c.Save("stencil.out", func(w io.Writer) error { return floatfile.WriteCounted(w, result.Result()) })

	// Passes go back and forth between two buffers, so that the last one writes the result.
	targets := [2]*harness.Buffer[float32]{result, harness.Scratch[float32](c, "spare", in.cells())}
	passes := plan(c, in.problem)
	from := in.grid
	for i, pass := range passes {
		to := targets[(len(passes)-1-i)%2]
		c.Launch("advance", pass.over, append([]any{from, to, int32(in.nx), int32(in.ny), int32(in.nz)}, pass.extra...)...)
		from = to
	}

	// Steps can share a pass, so the least traffic is one read and one write of the grid.
	updates := max(in.nx-2, 0) * max(in.ny-2, 0) * max(in.nz-2, 0) * in.steps
	c.Work(harness.Work{Bytes: 2 * 4 * in.cells(), Flops: flopsPerUpdate * updates, Items: updates})
	return nil
}
