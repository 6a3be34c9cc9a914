package mriq

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness/verify"
)

// reference returns Q's real parts, then its imaginary parts.
func (s scan) reference() []float64 {
	n, samples := s.voxelCount(), s.sampleCount()
	q := make([]float64, 2*n)
	datasets.Parallel(n, func(start, end int) {
		for i := start; i < end; i++ {
			x, y, z := triple(s.voxels, i)
			for j := range samples {
				kx, ky, kz := triple(s.k, j)
				sin, cos := math.Sincos(2 * math.Pi * (kx*x + ky*y + kz*z))
				weight := s.weight(j)
				q[i] += weight * cos
				q[n+i] += weight * sin
			}
		}
	})
	return q
}

// tolerance returns the error allowed in each element of Q. The manifest derives it.
func (s scan) tolerance() func(i int) float64 {
	const (
		phaseRoundings = 3
		termRoundings  = 36
		smallestNormal = 0x1p-126 // a device may flush a term below it to zero
	)
	var total, totalX, totalY, totalZ float64
	for j := range s.sampleCount() {
		kx, ky, kz := triple(s.k, j)
		weight := s.weight(j)
		total += weight
		totalX += weight * math.Abs(kx)
		totalY += weight * math.Abs(ky)
		totalZ += weight * math.Abs(kz)
	}
	samples := float64(s.sampleCount())
	return func(i int) float64 {
		x, y, z := triple(s.voxels, i%s.voxelCount())
		turns := totalX*math.Abs(x) + totalY*math.Abs(y) + totalZ*math.Abs(z)
		return verify.Roundoff32*(2*math.Pi*phaseRoundings*turns+(termRoundings+samples)*total) + 4*samples*smallestNormal
	}
}

func (s scan) weight(j int) float64 {
	re, im := float64(s.phi[j]), float64(s.phi[len(s.phi)/2+j])
	return re*re + im*im
}

func triple(components []float32, i int) (x, y, z float64) {
	n := len(components) / 3
	return float64(components[i]), float64(components[n+i]), float64(components[2*n+i])
}
