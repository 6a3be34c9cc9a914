package tpacf

import "clsuite/datasets"

const (
	placeSeed datasets.Seed = iota + 1500
	offsetSeed
)

// footprint is the range of right ascension, and of declination, that Parboil's survey covers.
var footprint = [2][2]float64{{0, 360}, {-11, 69}}

// generate strews the random sets over the footprint. The observed points come in clusters, each
// point twice as far out as the one before, so that even a small set has pairs in every bin.
func generate(size sizes) survey {
	const (
		clusterSize = 12
		innermost   = 1.0 / 512 // degrees
	)
	s := survey{size, make([]float64, 2*size.points())}
	datasets.Fill(s.angles, func(element int) float64 {
		i, axis := element/2, element%2
		low, high := footprint[axis][0], footprint[axis][1]
		if i >= size.n {
			return placeSeed.Between(element, low, high)
		}
		spread := innermost * float64(int(1)<<(i%clusterSize))
		return placeSeed.Between(i/clusterSize*2+axis, low, high) + float64(spread*offsetSeed.Bell(element))
	})
	return s
}
