package mriq

import "clsuite/datasets"

const (
	directionSeed datasets.Seed = iota + 1200
	phiSeed
)

// generate returns a radial scan, whose spokes leave the centre of k-space in random directions,
// and the first voxels of the smallest cubic grid that has enough.
func generate(samples, voxels int) scan {
	const samplesPerSpoke = 32
	side := 1
	for side*side*side < voxels {
		side++
	}
	s := scan{k: make([]float32, 3*samples), phi: make([]float32, 2*samples), voxels: make([]float32, 3*voxels)}

	nyquist := float64(side) / 2
	datasets.Fill(s.k, func(i int) float32 {
		axis, spoke, step := i/samples, i%samples/samplesPerSpoke, i%samples%samplesPerSpoke
		return float32(directionSeed.Direction(spoke)[axis] * nyquist * float64(step+1) / samplesPerSpoke)
	})
	datasets.Fill(s.phi, func(i int) float32 { return float32(phiSeed.Between(i, 0.3, 0.5)) })
	strides := [3]int{1, side, side * side}
	datasets.Fill(s.voxels, func(i int) float32 {
		return float32(float64(i%voxels/strides[i/voxels]%side)/float64(side) - 0.5)
	})
	return s
}
