package sgemm

import (
	"math"
	"testing"

	"clsuite/datasets"
	"clsuite/harness/kit/matrix"
)

// Each element must be exact in any order, and must change if either factor is rounded to TF32.
func TestSecondInputIsExactButNotInTF32(t *testing.T) {
	depths := []int{1, 2, 3, wideSteps, wideSteps + 1, 768, 65536}
	for seed := range datasets.Seed(70) {
		requireExact(t, seed, depths[int(seed)%len(depths)])
	}
	if !testing.Short() {
		requireExact(t, 0, narrowRoom)
		requireExact(t, 0, matrix.MaxExtent)
	}
}

func requireExact(t *testing.T, seed datasets.Seed, k int) {
	t.Helper()
	tf32 := func(x float32) float64 {
		return float64(math.Float32frombits((math.Float32bits(x) + 0x1000) &^ 0x1fff))
	}
	a, bt := exactFactor(seed, 0, 1, k), exactFactor(seed, 1, 1, k)
	var positive, negative, roundedA, roundedB float64
	for step := range k {
		term := float64(a[step]) * float64(bt[step])
		if term == 0 || term != math.Floor(term) {
			t.Fatalf("seed %d, k = %d: term %d is %v", seed, k, step, term)
		}
		positive, negative = positive+max(term, 0), negative+min(term, 0)
		roundedA, roundedB = roundedA+tf32(a[step])*float64(bt[step]), roundedB+float64(a[step])*tf32(bt[step])
	}
	if sum := positive + negative; max(positive, -negative) > 1<<24 || roundedA == sum || roundedB == sum {
		t.Errorf("seed %d, k = %d: the sum is %v%v, and in TF32 %v and %v",
			seed, k, positive, negative, roundedA, roundedB)
	}
}
