package mrigridding

import (
	"math"

	"clsuite/datasets"
)

const (
	directionSeed datasets.Seed = iota + 300
	signalSeed
	secondSeed
)

// extent keeps rounding from carrying a sample off the grid.
const extent = 0.999

// generatedHeader has the k-space of Parboil's set.
func generatedHeader() header {
	return header{kmax: [3]float32{150, 150, 150}, acquisition: [3]int{60, 60, 60}, reconstruction: [3]int{60, 60, 60}}
}

// generate fills samples with a radial trajectory: straight spokes in random directions, which all
// cross the centre and crowd it. The signal falls and the density factor rises with the radius.
func generate(samples []float32, h header) {
	longest := max(h.grid[0], h.grid[1], h.grid[2])
	spokeLength := 2*longest + 1
	datasets.Parallel(h.samples, func(start, end int) {
		for i := start; i < end; i++ {
			sample := samples[fields*i:][:fields]
			radius := float64(i%spokeLength-longest) / float64(longest)
			for axis, component := range directionSeed.Direction(i / spokeLength) {
				sample[fieldKx+axis] = float32(extent * radius * component * float64(h.kmax[axis]))
			}
			falloff := 1 + float64(100*radius*radius)
			sample[fieldRe] = float32(signalSeed.Bell(2*i) / falloff)
			sample[fieldIm] = float32(signalSeed.Bell(2*i+1) / falloff)
			sample[fieldDensityFactor] = float32(float64(radius*radius) + 0.001)
			skipSome(sample, i)
		}
	})
}

// drawSecond overwrites the samples and the window's weights with the second input, in which every term
// is of one size. In the timed input, the large terms hide those at the window's rim.
func (h *header) drawSecond(seed datasets.Seed, samples, weights []float32) {
	usual := generatedHeader()
	h.kmax, h.acquisition, h.reconstruction = usual.kmax, usual.acquisition, usual.reconstruction
	datasets.Fill(weights, func(i int) float32 { return float32((seed + 1).Between(i, 0.5, 1)) })
	// The samples sweep the grid row by row, from a random one on, so that the reference works in the cache.
	begin, planes := (seed+2).Between(0, 0, 1), float64(h.grid[2])
	datasets.Parallel(h.samples, func(start, end int) {
		for i := start; i < end; i++ {
			sample := samples[fields*i:][:fields]
			draw := func(field int) float64 { return seed.Between(fields*i+field, -1, 1) }
			_, z := math.Modf(begin + float64(i)/float64(h.samples))
			_, y := math.Modf(float64(z * planes))
			for axis, place := range [3]float64{draw(fieldKx), 2*y - 1, 2*z - 1} {
				sample[fieldKx+axis] = float32(extent * place * float64(h.kmax[axis]))
			}
			for _, field := range [2]int{fieldRe, fieldIm} {
				sample[field] = float32(draw(field) + math.Copysign(1, draw(field)))
			}
			sample[fieldDensityFactor] = float32(1 + math.Abs(draw(fieldDensityFactor)))
			skipSome(sample, i)
		}
	})
}

// skipSome makes some samples of each of the two kinds that gridding skips.
func skipSome(sample []float32, i int) {
	const noFactorEvery, noSignalEvery = 97, 101
	if (i+1)%noSignalEvery == 0 {
		sample[fieldRe], sample[fieldIm] = 0, 0
	}
	if (i+1)%noFactorEvery == 0 {
		sample[fieldDensityFactor] = 0
	}
}
