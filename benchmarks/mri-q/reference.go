package mriq

import (
	"math"

	"clsuite/datasets"
	"clsuite/harness/verify"
)

// reference returns Q's real parts, then its imaginary parts, and then for each of those the sum of
// its terms' magnitudes.
func (s scan) reference() []float64 {
	n, samples := s.voxelCount(), s.sampleCount()
	sums := make([]float64, 4*n)
	q, magnitudes := sums[:2*n], sums[2*n:]
	datasets.Parallel(n, func(start, end int) {
		for i := start; i < end; i++ {
			x, y, z := triple(s.voxels, i)
			for j := range samples {
				kx, ky, kz := triple(s.k, j)
				sin, cos := math.Sincos(2 * math.Pi * (kx*x + ky*y + kz*z))
				weight := s.weight(j)
				q[i] += weight * cos
				q[n+i] += weight * sin
				magnitudes[i] += weight * math.Abs(cos)
				magnitudes[n+i] += weight * math.Abs(sin)
			}
		}
	})
	return sums
}

// expect gives each element of Q from the reference's sums, with the error that the manifest allows it.
func (s scan) expect(sums []float64) func(i int) (value, allowed float64) {
	const (
		phaseRoundings = 3
		termRoundings  = 36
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
	q, magnitudes := sums[:len(sums)/2], sums[len(sums)/2:]
	return func(i int) (float64, float64) {
		x, y, z := triple(s.voxels, i%s.voxelCount())
		turns := totalX*math.Abs(x) + totalY*math.Abs(y) + totalZ*math.Abs(z)
		inTerms := verify.Roundoff32*(2*math.Pi*phaseRoundings*turns+termRoundings*total) + 4*samples*verify.Underflow32
		// No partial sum exceeds the terms of one sign together.
		largestPartial := (magnitudes[i]+math.Abs(q[i]))/2 + inTerms
		return q[i], inTerms + samples*verify.Roundoff32*largestPartial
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
