// Package overlap helps a planner to estimate a kernel that copies while it computes.
package overlap

import "math"

// Time returns the time of activities that overlap, the more so the greater sharpness is.
func Time(sharpness float64, times ...float64) float64 {
	sum := 0.0
	for _, time := range times {
		sum += math.Pow(time, sharpness)
	}
	return math.Pow(sum, 1/sharpness)
}
