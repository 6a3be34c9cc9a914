package mrigridding

import (
	"math"
	"sync"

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
			if isSkipped(s) {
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

func isSkipped(sample []float32) bool {
	return sample[fieldDensityFactor] == 0 || sample[fieldRe] == 0 && sample[fieldIm] == 0
}

// gather returns a function that sums one element of the grid, and gives the deviation that the
// manifest derives for it.
func gather(samples []float32, h header, weights []float32) func(i int) (value, deviation float64) {
	p, r, heaviest := h.placement(), reach(weights), heaviestOf(weights)
	nx, ny, nz := h.grid[0], h.grid[1], h.grid[2]
	type member struct{ sample, x int32 }
	// Each row of cells lists the samples that lie in it.
	rows := sync.OnceValue(func() [][]member {
		rows := make([][]member, ny*nz)
		for i := range h.samples {
			if s := samples[fields*i:][:fields]; !isSkipped(s) {
				row := int(p.coordinate(s, 1)) + ny*int(p.coordinate(s, 2))
				rows[row] = append(rows[row], member{int32(i), int32(p.coordinate(s, 0))})
			}
		}
		return rows
	})
	return func(i int) (value, deviation float64) {
		x, y, z := i/2%nx, i/2/nx%ny, i/2/nx/ny
		var terms []float64
		for pz := max(z-r, 0); pz < min(z+r+1, nz); pz++ {
			for py := max(y-r, 0); py < min(y+r+1, ny); py++ {
				for _, m := range rows()[py+ny*pz] {
					dx, dy, dz := x-int(m.x), y-py, z-pz
					if v := dx*dx + dy*dy + dz*dz; v < len(weights) {
						s := samples[fields*int(m.sample):]
						terms = append(terms, float64(weights[v])*float64(s[fieldRe+i%2])*float64(s[fieldDensityFactor]))
					}
				}
			}
		}
		value, deviation = verify.Sum32(terms)
		return value, 2 * (deviation + float64(len(terms))*verify.Underflow32*heaviest)
	}
}

// density is the count as a float32 holds it, which stops growing at 2²⁴.
func (c cell) density() float32 { return float32(min(c.terms, 1<<24)) }

// allowed bounds the rounding error of the cell's sums in float32, in any order. A device may also
// flush each term's subnormal factor, before heaviest, the largest weight, multiplies it.
func (c cell) allowed(heaviest float64) float64 {
	roundings := min(float64(c.terms+2)*verify.Roundoff32, 0.5)
	return roundings/(1-roundings)*float64(c.magnitude) + 2*float64(c.terms)*verify.Underflow32*heaviest
}
