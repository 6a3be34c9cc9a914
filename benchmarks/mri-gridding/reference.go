package mrigridding

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness/verify"
)

// A cell is what the reference knows of one cell of the grid.
type cell struct {
	sum [2]float64
	// magnitude sums the larger of each term's two parts, without its sign.
	magnitude float32
	terms     uint32
}

// reference spreads each sample over the cells that its window reaches. Each core takes some planes.
func reference(samples []float32, h header, weights []float32) []cell {
	cells := make([]cell, h.cells())
	p, r := h.placement(), reach(weights)
	nx, ny := h.grid[0], h.grid[1]
	datasets.Parallel(h.grid[2], func(firstPlane, endPlane int) {
		for i := range h.samples {
			s := samples[fields*i:][:fields]
			if s[fieldDensityFactor] == 0 || s[fieldRe] == 0 && s[fieldIm] == 0 {
				continue
			}
			px, py, pz := int(p.coordinate(s, 0)), int(p.coordinate(s, 1)), int(p.coordinate(s, 2))
			re, im := float64(s[fieldRe])*float64(s[fieldDensityFactor]), float64(s[fieldIm])*float64(s[fieldDensityFactor])
			larger := max(math.Abs(re), math.Abs(im))
			for z := max(pz-r, firstPlane); z < min(pz+r+1, endPlane); z++ {
				for y := max(py-r, 0); y < min(py+r+1, ny); y++ {
					for x := max(px-r, 0); x < min(px+r+1, nx); x++ {
						if v := (x-px)*(x-px) + (y-py)*(y-py) + (z-pz)*(z-pz); v < len(weights) {
							c, w := &cells[x+nx*(y+ny*z)], float64(weights[v])
							c.sum[0] += w * re
							c.sum[1] += w * im
							c.magnitude += float32(math.Abs(w) * larger)
							c.terms++
						}
					}
				}
			}
		}
	})
	return cells
}

// density is the count as a float32 holds it, which stops growing at 2²⁴.
func (c cell) density() float32 { return float32(min(c.terms, 1<<24)) }

// allowed bounds the rounding error of the cell's sums in float32, in any order. A device may also
// flush each term's subnormal factor, before heaviest, the largest weight, multiplies it.
func (c cell) allowed(heaviest float64) float64 {
	roundings := min(float64(c.terms+2)*verify.Roundoff32, 0.5)
	return roundings/(1-roundings)*float64(c.magnitude) + 2*float64(c.terms)*verify.Underflow32*heaviest
}
