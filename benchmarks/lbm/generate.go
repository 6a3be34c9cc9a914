package lbm

import (
	"clsuite/datasets"
	"clsuite/harness"
)

const grainSeed datasets.Seed = 810

// generate puts an ellipsoid in the middle of the box, as Parboil's data has. It also scatters
// single solid cells, so that the flow meets obstacles from the first step.
func generate(c *harness.Case) (input, error) {
	p, err := newProblem(c)
	if err != nil {
		return input{}, err
	}
	const (
		radiusPermille = 300 // of each side
		cellsPerGrain  = 500
	)
	fromMiddle := func(position, length int) int { return (2*position + 1 - length) * 500 / length }
	obstacles := harness.Input[uint8](c, "obstacles", p.cells())
	datasets.Fill(obstacles.Data, func(i int) uint8 {
		x, y, z := p.position(i)
		x, y, z = fromMiddle(x, p.nx), fromMiddle(y, p.ny), fromMiddle(z, p.nz)
		if x*x+y*y+z*z < radiusPermille*radiusPermille || grainSeed.Below(i, cellsPerGrain) == 0 {
			return 1
		}
		return 0
	})
	return input{problem: p, obstacles: obstacles}, nil
}
