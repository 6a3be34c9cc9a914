package hgemm

import (
	"math"
	"math/rand/v2"
	"testing"

	"clsuite/harness"
)

func TestEveryShapeHasAPlanOnEveryDevice(t *testing.T) {
	random := rand.New(rand.NewPCG(33, 0))
	size := func(most float64) int { return int(math.Pow(most, random.Float64())) }
	for _, d := range []harness.Device{
		{ComputeUnits: 132, MaxGroupSize: 1024, LocalMemory: 48 << 10, NvidiaSM: 90, DeviceFence: true},
		{ComputeUnits: 108, MaxGroupSize: 1024, LocalMemory: 48 << 10, NvidiaSM: 80, DeviceFence: true},
		{ComputeUnits: 20, MaxGroupSize: 1024, LocalMemory: 48 << 10, NvidiaSM: 61, DeviceFence: true},
		{ComputeUnits: 1, MaxGroupSize: 32, LocalMemory: 16 << 10},
	} {
		for range 100 {
			s := shape{size(1 << 24), size(1 << 24), size(longestSum)}
			plans := plan{shape: s}.completions(d)
			if len(plans) == 0 {
				t.Fatalf("%+v has no plan on %+v", s, d)
			}
			for _, p := range plans {
				if p.splits > p.slabs() || p.lastGroupAdds() && d.NvidiaSM < 70 || p.product != plain && d.NvidiaSM < 80 {
					t.Fatalf("%+v cannot run on %+v", p, d)
				}
			}
		}
	}
}

func TestTheLastGroupAddsOnlyWithAFence(t *testing.T) {
	given := plan{shape: shape{5, 8, 30000}, adder: lastGroup, splits: 9}
	for _, hasFence := range []bool{false, true} {
		d := harness.Device{ComputeUnits: 8, MaxGroupSize: 256, LocalMemory: 32 << 10, DeviceFence: hasFence}
		if plans := given.completions(d); len(plans) > 0 != hasFence {
			t.Errorf("%+v has %d plans with ADDER=2", d, len(plans))
		}
	}
}
