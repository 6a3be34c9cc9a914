package sgemm

import (
	"math"
	"slices"

	"clsuite/harness"
	"clsuite/harness/kit/product"
)

const floatBytes, warpSize = 4, 32

// A gpuPlan is one way to run gpu.cl.
type gpuPlan interface {
	// microseconds estimates the time on a device of that many compute units. It serves only to rank
	// plans. The constants are fitted to times on an H100.
	microseconds(units int) float64
	// launch gives the plan's values to those of its defines that are 0, and declares its launches.
	launch(c *harness.Case, out floats) error
}

// launchByShape declares the gpu variant. It picks what the defines leave open, from the sizes and the device.
func (p problem) launchByShape(c *harness.Case, out floats) error {
	units := c.Device().ComputeUnits
	var plans []gpuPlan
	switch {
	case c.DefinedOr("SHALLOW_COLUMNS", 0) != 0:
		plans = []gpuPlan{shallowPlan{p, c.DefinedSize("SHALLOW_COLUMNS")}}
	case c.DefinedOr("THIN_LANES", 0) != 0:
		plans = p.thinPlans(units)
	case product.Given(c):
		plans = []gpuPlan{tilePlan{p, product.Largest(), longSlab, 1, alignNone}}
	case c.DefinedOr("DEPTH", 0) != 0:
		plans = p.tilePlans(units, c.DefinedSize("DEPTH"))
	case c.DefinedOr("SPLITS", 0) > 1:
		plans = slices.Concat(p.tilePlans(units, 0), p.thinPlans(units))
	default:
		plans = append(p.gpuPlans(units), p.slicedPlans(c)...)
	}
	plans = slices.DeleteFunc(plans, func(plan gpuPlan) bool {
		tiled, isTiled := plan.(tilePlan)
		return isTiled && !product.Given(c) && tiled.Spills(c.Device())
	})
	if !c.Device().DeviceFence {
		// thin.cl hands its splits over within a launch. Tiles add theirs in a second one.
		plans = slices.DeleteFunc(plans, func(plan gpuPlan) bool {
			thin, isThin := plan.(thinPlan)
			return isThin && thin.splits > 1
		})
	}
	return fastest(plans, units).launch(c, out)
}

func (p problem) gpuPlans(units int) []gpuPlan {
	return slices.Concat(p.tilePlans(units, 0), p.thinPlans(units), p.shallowPlans())
}

func fastest(plans []gpuPlan, units int) (best gpuPlan) {
	least := math.Inf(1)
	for _, plan := range plans {
		if time := plan.microseconds(units); time < least {
			best, least = plan, time
		}
	}
	return best
}

// besideMemory returns the time of some work that overlaps, though not wholly, with moving the factors and that many Cs.
func (p problem) besideMemory(busy float64, cs int) float64 {
	const bytesPerMicrosecond, sharpness = 3e6, 4
	moving := floatBytes * float64((p.m+p.n)*p.k+cs*p.m*p.n) / bytesPerMicrosecond
	return math.Pow(math.Pow(busy, sharpness)+math.Pow(moving, sharpness), 1.0/sharpness)
}
