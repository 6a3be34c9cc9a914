package histo

import "math"

func reference(image []uint32, bins int) []uint8 {
	histogram := make([]uint8, bins)
	for _, bin := range image {
		if histogram[bin] < math.MaxUint8 {
			histogram[bin]++
		}
	}
	return histogram
}
