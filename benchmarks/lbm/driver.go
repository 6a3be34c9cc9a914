// Package lbm simulates flow in a lid-driven cavity by the lattice-Boltzmann method, with 19
// directions and one relaxation time.
package lbm

import (
	"fmt"
	"io"
	"sync"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// The kernels index cells, margins included, as int.
const (
	maxSide  = 1 << 13
	maxCells = 1 << 30
	maxSteps = 100_000
)

const (
	directions = 19
	// flopsPerUpdate counts the moments (49) and the relaxation (134) in collide.cl.
	flopsPerUpdate = 183
)

// A problem is the size of the box and the number of steps.
type problem struct{ nx, ny, nz, steps int }

func (p problem) cells() int { return p.nx * p.ny * p.nz }

// furthestNeighbour returns how many cells away that one lies: a plane and a row.
func (p problem) furthestNeighbour() int { return p.nx*p.ny + p.nx }

func newProblem(c *harness.Case) (problem, error) {
	p := problem{c.SizeUpTo("nx", maxSide), c.SizeUpTo("ny", maxSide), c.SizeUpTo("nz", maxSide), c.SizeUpTo("steps", maxSteps)}
	if p.cells() > maxCells {
		return p, fmt.Errorf("a box of %d × %d × %d is past the limit of %d cells", p.nx, p.ny, p.nz, maxCells)
	}
	return p, nil
}

type input struct {
	problem
	// obstacles is 1 for a solid cell, and 0 for an open one.
	obstacles *harness.Buffer[uint8]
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
	velocity := harness.Output[float32](c, "velocity", 3*in.cells())
	want := harness.CachedTimed(c, "velocities", func() []float32 { return reference(in.problem, in.obstacles.Data) })
	if in.hasSecond() && c.SecondInput() {
		want, in.stored = sync.OnceValue(in.drawSecond(c.Seed(grainSeed), in.obstacles.Data)), nil
	}
	velocity.Expect(check(in, want))
	c.Save("reference.dat", func(w io.Writer) error { return datasets.Write(w, velocity.Result()) })
	if c.Kind() == "cpu" {
		launchSlabs(c, in, velocity)
	} else {
		launchSteps(c, in, velocity)
	}

	updates := in.fluidCells() * in.steps
	c.Work(harness.Work{Bytes: 2 * 4 * directions * updates, Flops: flopsPerUpdate * updates, Items: updates})
	return nil
}

// A GPU's cache line holds lineFloats.
const lineFloats, widestVector = 32, 16

// layout returns the kernels' argument of that name, for cells that are taken `together` at a time
// and arrays that start on a block. lattice.cl explains it.
func (p problem) layout(together, block int) (layout [4]int32, stride int) {
	margin := cores.RoundUp(p.furthestNeighbour(), block)
	stride = cores.RoundUp(margin+cores.RoundUp(p.cells(), together)+margin, block)
	return [4]int32{int32(p.nx), int32(p.nx * p.ny), int32(margin), int32(stride)}, stride
}

// launchSteps declares a launch for each step.
func launchSteps(c *harness.Case, in input, velocity *harness.Buffer[float32]) {
	size, block := c.GroupSize("WGS"), lineFloats
	if c.Kind() == "gpu" {
		block = c.Fit("BLOCK", maxSide)
	}
	layout, stride := in.layout(size, block)
	everyCell := harness.Cover(in.cells(), size)

	c.Stage("start")
	kinds := harness.Scratch[uint8](c, "kinds", stride)
	atRest := func(name string) *harness.Buffer[float32] {
		lattice := harness.Scratch[float32](c, name, directions*stride)
		c.Launch("rest", harness.Cover(stride, size), lattice, layout, kinds)
		return lattice
	}
	lattice := atRest("lattice")
	var spare *harness.Buffer[float32]
	if c.Kind() == "portable" {
		spare = atRest("spare")
	}
	box := harness.Cover(in.nx, size).By(harness.Cover(in.ny, 1)).By(harness.Cover(in.nz, 1))
	c.Launch("classify", box, in.obstacles, kinds, int32(in.nx), int32(in.ny), int32(in.nz))

	c.Stage("steps")
	swapped := 0
	for range in.steps {
		if spare != nil {
			c.Launch("advance", everyCell, lattice, spare, layout, kinds)
			lattice, spare = spare, lattice
		} else {
			c.Launch([]string{"advance_ordered", "advance_swapped"}[swapped], everyCell, lattice, layout, kinds)
			swapped = 1 - swapped
		}
	}
	c.Stage("measure")
	c.Launch("measure", everyCell, lattice, layout, int32(swapped), int32(in.cells()), velocity)
}
