package stencil

import (
	"math"
	"slices"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"
)

// The weights are defined in float32.
const (
	centreWeight    = float64(float32(1.0 / 6))
	neighbourWeight = float64(float32(centreWeight / 6))
)

func check(c *harness.Case, in input) func(got []float32) verify.Result {
	values := harness.Cached(c, "values", func() []float32 {
		return in.iterate(in.grid.Data, func(v float64) float64 { return v }, -centreWeight)
	})
	// What a cell would hold if no term cancelled another bounds every term that was rounded.
	magnitudes := harness.Cached(c, "magnitudes", func() []float32 {
		return in.iterate(in.grid.Data, math.Abs, centreWeight)
	})
	allowed := func(i int) float64 {
		// Seven in a step, and one to spare for the reference's own and for terms of second order.
		const roundings = 8
		if in.onFace(i) {
			return 0
		}
		return roundings * (float64(in.steps)*verify.Roundoff32*float64(magnitudes()[i]) + verify.Underflow32)
	}
	return func(got []float32) verify.Result {
		want := values()
		return verify.WithinAndStored(got, in.stored, func(i int) (float64, float64) { return float64(want[i]), allowed(i) })
	}
}

func (p problem) onFace(cell int) bool {
	x, y, z := cell%p.nx, cell/p.nx%p.ny, cell/(p.nx*p.ny)
	return x == 0 || y == 0 || z == 0 || x == p.nx-1 || y == p.ny-1 || z == p.nz-1
}

// iterate takes all steps in float64, starting from initial(v) for each v of the grid.
func (p problem) iterate(grid []float32, initial func(float64) float64, ownWeight float64) []float32 {
	from := make([]float64, len(grid))
	datasets.Fill(from, func(i int) float64 { return initial(float64(grid[i])) })
	to := slices.Clone(from)
	for range p.steps {
		datasets.Parallel(p.nz-2, func(start, end int) {
			for z := 1 + start; z <= end; z++ {
				p.stepPlane(to, from, z, ownWeight)
			}
		})
		from, to = to, from
	}
	result := make([]float32, len(grid))
	datasets.Fill(result, func(i int) float32 { return float32(from[i]) })
	return result
}

func (p problem) stepPlane(to, from []float64, z int, ownWeight float64) {
	row := func(grid []float64, y, z int) []float64 { return grid[p.nx*(y+p.ny*z):][:p.nx] }
	for y := 1; y < p.ny-1; y++ {
		next, own := row(to, y, z), row(from, y, z)
		above, below, north, south := row(from, y, z+1), row(from, y, z-1), row(from, y+1, z), row(from, y-1, z)
		for x := 1; x < len(own)-1; x++ {
			next[x] = neighbourWeight*(above[x]+below[x]+north[x]+south[x]+own[x+1]+own[x-1]) + ownWeight*own[x]
		}
	}
}
