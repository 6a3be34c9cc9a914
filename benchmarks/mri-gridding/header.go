package mrigridding

import (
	"fmt"
	"math"
)

// A sample is these six numbers.
const (
	fieldRe = iota
	fieldIm
	fieldKx
	fieldKy
	fieldKz
	fieldDensityFactor
	fields
)

const (
	// The kernels number cells and samples in 32 bits.
	maxCount = math.MaxInt32
	maxWidth = 64
)

// A header is the contents of a .uks file. Triples are x, y, z.
type header struct {
	samples                     int
	kmax                        [3]float32
	acquisition, reconstruction [3]int
	grid                        [3]int
	oversampling, width         float32
	useTable                    bool
}

func (h header) cells() int { return h.grid[0] * h.grid[1] * h.grid[2] }

func (h header) validate() error {
	if h.samples < 1 || h.samples > maxCount {
		return fmt.Errorf("the number of samples is %d, and must be from 1 to %d", h.samples, maxCount)
	}
	if g := h.grid; min(g[0], g[1], g[2]) < 1 || float64(g[0])*float64(g[1])*float64(g[2]) > maxCount {
		return fmt.Errorf("the grid is %d × %d × %d, and must have from 1 to %d cells", g[0], g[1], g[2], maxCount)
	}
	if !(h.width > 0 && h.width <= maxWidth) {
		return fmt.Errorf("the window's width is %v, and must be above 0 and at most %d", h.width, maxWidth)
	}
	for axis := range 3 {
		if h.kmax[axis] <= 0 || h.acquisition[axis] < 1 || h.reconstruction[axis] < 1 {
			return fmt.Errorf("kmax and the matrix sizes must be positive")
		}
	}
	return nil
}

// A placement maps k-space to the grid: a sample's cell is ⌊k·scale + centre⌋ on each axis.
type placement struct{ scale, centre [3]float32 }

func (h header) placement() (p placement) {
	for axis := range 3 {
		p.centre[axis] = float32(h.grid[axis]-1) / 2
		p.scale[axis] = float32(h.acquisition[axis]) / (float32(h.reconstruction[axis]) * h.kmax[axis]) * p.centre[axis]
	}
	return p
}

// coordinate rounds the product before adding, since a fused multiply-add can give another cell.
func (p placement) coordinate(sample []float32, axis int) float64 {
	return math.Floor(float64(float32(sample[fieldKx+axis]*p.scale[axis]) + p.centre[axis]))
}
