package sgemm

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/product"
)

const (
	sectorFloats, shallowGroupSize, mostShallowColumns = 8, 256, 16
	// shallow.cl counts C's elements, and the work-items past them, in 32 bits.
	mostShallowElements = math.MaxInt32
)

// A shallowPlan is one way to run shallow.cl.
type shallowPlan struct {
	problem
	columns int
}

// shallowPlans returns none for a longer sum, where staging the factors pays.
func (p problem) shallowPlans() (plans []gpuPlan) {
	const deepest = 6
	for columns := 1; columns <= mostShallowColumns && p.k <= deepest && p.m*p.n <= mostShallowElements; columns *= 2 {
		plans = append(plans, shallowPlan{p, columns})
	}
	return plans
}

func (s shallowPlan) items() int {
	set := sectorFloats * s.columns
	return s.m * (s.n/set*sectorFloats + min(s.n%set, sectorFloats))
}

func (s shallowPlan) microseconds(units int) float64 {
	const (
		// For the launch, and for each load of a work-item.
		launch, perLoad = 3.16, 0.0235
		// In cycles, for a warp. Each of its loads and stores takes one more.
		perWarp = 22
	)
	loads := s.k * (s.columns + 1)
	warps := harness.CeilDiv(harness.CeilDiv(s.items(), shallowGroupSize), units) * shallowGroupSize / warpSize
	return launch + perLoad*float64(loads) + s.besideMemory(float64(warps*(perWarp+loads+s.columns))/product.CyclesPerMicrosecond, 1)
}

func (s shallowPlan) launch(c *harness.Case, out floats) error {
	if s.m*s.n > mostShallowElements {
		c.Skip("SHALLOW_COLUMNS serves a C of at most %d elements", mostShallowElements)
	}
	c.DefinedOr("WGS", shallowGroupSize)
	c.DefinedOr("SHALLOW_COLUMNS", s.columns)
	s.columns = c.Fit("SHALLOW_COLUMNS", mostShallowColumns)
	c.Define("SHALLOW_DEPTH", s.k)
	c.Define("SPLITS", 1)
	c.Launch("multiply_shallow", harness.Cover(s.items(), c.GroupSize("WGS")), s.a, s.bt, uint32(s.m), uint32(s.n), out)
	return nil
}
