package stencil

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness"
)

const noiseSeed datasets.Seed = 800

// scales returns how large the generated cells are.
//
// Each step shrinks the interior at least threefold, so ordinary data soon settles, and a kernel
// could then skip steps unseen. Here the interior starts larger than the faces by as much as it will
// shrink, which float32 has room for up to 138 steps.
func (p problem) scales() (interior, face float64) {
	const highestExponent, lowestExponent = 120, -100
	halvings := p.steps * 1585 / 1000 // log₂ 3 for each step
	top := min(halvings, highestExponent)
	return math.Ldexp(1, top), math.Ldexp(1, max(top-halvings, lowestExponent))
}

// generate fills the grid with noise.
func generate(c *harness.Case) (input, error) {
	p := problem{c.Size("nx"), c.Size("ny"), c.Size("nz"), c.Size("steps")}
	if err := p.withinLimits(); err != nil {
		return input{}, err
	}
	interior, face := p.scales()
	grid := harness.Input[float32](c, "grid", p.cells())
	noise := func(i int) float32 {
		scale := interior
		if p.onFace(i) {
			scale = face
		}
		return float32(scale * noiseSeed.Between(i, -1, 1))
	}
	c.Generate(func() { datasets.Fill(grid.Data, noise) })
	return input{problem: p, grid: grid}, nil
}
