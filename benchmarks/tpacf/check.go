package tpacf

import (
	"fmt"
	"math"

	"clsuite/harness/verify"
)

// check compares counts as float64, which is exact within the limits on size.
func check(got []uint64, want expectation, stored []int, note func(string)) verify.Result {
	counts, inDoubt := want[:len(got)], want[len(got):]
	result := verify.Within(got, func(i int) (float64, float64) { return float64(counts[i]), float64(inDoubt[i]) })
	if stored == nil {
		return result
	}
	// Parboil counts in 32 bits, so its output may lack whole multiples of 2³².
	unwrapped := make([]float64, len(stored))
	for i, saved := range stored {
		unwrapped[i] = float64(saved)
		if wraps := math.Round((float64(counts[i]) - float64(saved)) / (1 << 32)); wraps > 0 {
			unwrapped[i] += wraps * (1 << 32)
			note(fmt.Sprintf("count %d of the dataset's output overflowed 32 bits: %d stands for %.0f", i+1, saved, unwrapped[i]))
		}
	}
	return result.And("the dataset's output", verify.Within(got, func(i int) (float64, float64) {
		return unwrapped[i], float64(inDoubt[i])
	}))
}
