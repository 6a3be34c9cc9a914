package mriq

import (
	"math"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/verify"

	"gonum.org/v1/gonum/floats"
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

// element returns a function that sums one element of Q, and gives the deviation that the manifest
// derives for it.
func (s scan) element() func(i int) (value, deviation float64) {
	// The error of a sine, in roundoffs: its deviation, and its mean over the angles.
	const sineNoise, sineBias = 16, 6
	groups := sync.OnceValue(s.equalComponents)
	return func(i int) (value, deviation float64) {
		x, y, z := triple(s.voxels, i%s.voxelCount())
		terms, byGroup := make([]float64, s.sampleCount()), make([]float64, len(s.k))
		var total, independent float64
		for j := range terms {
			kx, ky, kz := triple(s.k, j)
			slope, part := math.Sincos(2 * math.Pi * (kx*x + ky*y + kz*z))
			if i >= s.voxelCount() {
				slope, part = part, slope
			}
			weight, phaseNoise := s.weight(j), 0.0
			for axis, turns := range [3]float64{kx * x, ky * y, kz * z} {
				noise := 2 * math.Pi * math.Abs(turns)
				byGroup[groups()[axis*len(terms)+j]] += weight * slope * noise
				phaseNoise += noise
			}
			terms[j], total = weight*part, total+weight
			independent += weight * weight * (phaseNoise*phaseNoise + sineNoise*sineNoise)
		}
		inTerms := math.Sqrt(max(independent, floats.Dot(byGroup, byGroup)))
		value, deviation = verify.Sum32(terms)
		return value, math.Hypot(deviation, verify.Roundoff32*math.Hypot(inTerms, sineBias*total))
	}
}

// equalComponents gives each component of k the index of the first equal one on its axis. Those
// round alike in a phase, as on a line of a Cartesian scan, so their errors add in full.
func (s scan) equalComponents() []int {
	groups := make([]int, len(s.k))
	for axis := range 3 {
		first := map[float32]int{}
		for i := axis * s.sampleCount(); i < (axis+1)*s.sampleCount(); i++ {
			if _, seen := first[s.k[i]]; !seen {
				first[s.k[i]] = i
			}
			groups[i] = first[s.k[i]]
		}
	}
	return groups
}

func (s scan) weight(j int) float64 {
	re, im := float64(s.phi[j]), float64(s.phi[len(s.phi)/2+j])
	return re*re + im*im
}

func triple(components []float32, i int) (x, y, z float64) {
	n := len(components) / 3
	return float64(components[i]), float64(components[n+i]), float64(components[2*n+i])
}
