// Package lbm simulates flow in a lid-driven cavity by the lattice-Boltzmann method, with 19
// directions and one relaxation time.
package lbm

import (
	"fmt"
	"io"

	"clsuite/datasets"
	"clsuite/harness"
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
	velocity.Expect(check(c, in))
	c.Save("reference.dat", func(w io.Writer) error { return datasets.Write(w, velocity.Result()) })
	simulate(c, in, velocity)

	updates := in.fluidCells() * in.steps
	c.Work(harness.Work{Bytes: 2 * 4 * directions * updates, Flops: flopsPerUpdate * updates, Items: updates})
	return nil
}

// simulate declares the launches. lattice.cl explains the layout.
func simulate(c *harness.Case, in input, velocity *harness.Buffer[float32]) {
	const lineFloats = 32 // in a GPU's cache line
	const widestVector = 16
	size, lanes, block := c.GroupSize("WGS"), 1, lineFloats
	switch c.Kind() {
	case "cpu":
		lanes = c.Fit("LANES", widestVector)
	case "gpu":
		block = c.Fit("BLOCK", maxSide)
	}
	padded := roundUp(in.cells(), size*lanes)
	margin := roundUp(in.nx*in.ny+in.nx, block)
	stride := roundUp(margin+padded+margin, block)
	layout := [4]int32{int32(in.nx), int32(in.nx * in.ny), int32(margin), int32(stride)}
	everyCell := harness.Cover(padded/lanes, size)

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
	swapped := in.steps % 2
	switch {
	case spare != nil:
		swapped = 0
		for range in.steps {
			c.Launch("advance", everyCell, lattice, spare, layout, kinds)
			lattice, spare = spare, lattice
		}
	case c.Kind() == "cpu" && c.Revision() >= 2:
		in.launchSlabs(c, lanes, lattice, layout, kinds)
	default:
		for step := range in.steps {
			c.Launch([]string{"advance_ordered", "advance_swapped"}[step%2], everyCell, lattice, layout, kinds)
		}
	}
	c.Stage("measure")
	c.Launch("measure", harness.Cover(in.cells(), size), lattice, layout, int32(swapped), int32(in.cells()), velocity)
}

func roundUp(n, multiple int) int { return harness.CeilDiv(n, multiple) * multiple }
