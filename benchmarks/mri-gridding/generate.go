package mrigridding

import "clsuite/datasets"

const (
	directionSeed datasets.Seed = iota + 300
	signalSeed
)

// generatedHeader has the k-space of Parboil's set.
func generatedHeader() header {
	return header{kmax: [3]float32{150, 150, 150}, acquisition: [3]int{60, 60, 60}, reconstruction: [3]int{60, 60, 60}}
}

// generate fills samples with a radial trajectory: straight spokes in random directions, which all
// cross the centre and crowd it. The signal falls and the density factor rises with the radius.
func generate(samples []float32, h header) {
	const (
		// Rounding must not carry the end of a spoke off the grid.
		extent = 0.999
		// Some samples are of each of the two kinds that gridding skips.
		noFactorEvery, noSignalEvery = 97, 101
	)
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
			if (i+1)%noSignalEvery != 0 {
				sample[fieldRe] = float32(signalSeed.Bell(2*i) / falloff)
				sample[fieldIm] = float32(signalSeed.Bell(2*i+1) / falloff)
			}
			if (i+1)%noFactorEvery != 0 {
				sample[fieldDensityFactor] = float32(float64(radius*radius) + 0.001)
			}
		}
	})
}
