package sgemm

import (
	"math"
	"testing"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/product"
)

const largeDevice = 132

func (p problem) plan(units int) gpuPlan { return fastest(p.gpuPlans(units), units) }

func TestLargeProductsGetTheLargestTile(t *testing.T) {
	for _, p := range []problem{{m: 4096, n: 4096, k: 4096}, {m: 1024, n: 1056, k: 992}} {
		if plan, _ := p.plan(largeDevice).(tilePlan); plan.Tile != product.Largest() || plan.slab != longSlab || plan.splits != 1 {
			t.Errorf("got %+v", p.plan(largeDevice))
		}
	}
}

// Unsplit, this product's 434 tiles would give some compute units four, and most of them three.
func TestAFewTilesForEachComputeUnitAreSplit(t *testing.T) {
	if plan, _ := (problem{m: 6939, n: 512, k: 4604}).plan(largeDevice).(tilePlan); plan.splits < 2 {
		t.Errorf("got %+v", plan)
	}
}

func TestALongSumOccupiesMostOfTheDevice(t *testing.T) {
	for seed := range datasets.Seed(200) {
		p, groups := problem{m: 1 + seed.Below(0, 1<<(1+seed%12)), n: 1 + seed.Below(1, 200), k: 1 << 20}, 0
		switch plan := p.plan(largeDevice).(type) {
		case tilePlan:
			groups = harness.CeilDiv(p.m, plan.Rows()) * harness.CeilDiv(p.n, plan.Columns()) * plan.splits
		case thinPlan:
			groups = plan.tiles() * plan.splits
		}
		if 2*groups < largeDevice {
			t.Errorf("%d × %d × %d gets %d work-groups", p.m, p.n, p.k, groups)
		}
	}
}

// `suite check` has no variant for shallow.cl, and relies on this edge.
func TestAShortSumIsShallowOnAnyDevice(t *testing.T) {
	for units := 1; units <= 512; units *= 2 {
		if plan, shallow := (problem{m: 12, n: 9, k: 5}).plan(units).(shallowPlan); !shallow {
			t.Errorf("%d compute units get %+v", units, plan)
		}
	}
}

func TestEveryPlanHasAnEstimate(t *testing.T) {
	for seed := range datasets.Seed(100) {
		size := func(i int) int { return 1 + seed.Below(i, 1<<seed.Below(i+1, 19)) }
		p, units := problem{m: size(0), n: size(2), k: size(4)}, 1+seed.Below(6, 300)
		if len(p.thinPlans(units)) == 0 {
			t.Errorf("%+v has no thin plan", p)
		}
		for _, plan := range p.gpuPlans(units) {
			if time := plan.microseconds(units); !(time > 0) || math.IsInf(time, 0) {
				t.Fatalf("%+v takes %v µs", plan, time)
			}
		}
	}
}
