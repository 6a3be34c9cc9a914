package minmax

import (
	"math"

	"clsuite/harness/verify"
)

// reference returns the minimum, then the maximum. Go's min and max order −0 below +0.
func reference[T verify.Number](values []T) []T {
	low, high := values[0], values[0]
	for _, v := range values {
		switch {
		case v > low && v < high, math.IsNaN(float64(v)):
		case math.IsNaN(float64(low)):
			low, high = v, v
		default:
			low, high = min(low, v), max(high, v)
		}
	}
	return []T{low, high}
}
