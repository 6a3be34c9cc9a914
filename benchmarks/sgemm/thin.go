package sgemm

import (
	"math"

	"clsuite/harness"
	"clsuite/harness/kit/lastgroup"
	"clsuite/harness/kit/product"
)

const registersPerUnit = 1 << 16

// A thinPlan is one way to run thin.cl, whose defines it holds.
type thinPlan struct {
	problem
	groupSize, lanes, across, columns, loads, splits int
}

func (p problem) tall() int { return max(p.m, p.n) }
func (p problem) flat() int { return min(p.m, p.n) }

// thinPlans returns those worth choosing from. There is at least one.
func (p problem) thinPlans(units int) (plans []gpuPlan) {
	const (
		// A work-group's sums, in vectors of 4, fill 32 KiB.
		mostSums      = 2048
		mostRegisters = 128
	)
	for _, t := range p.thinSlices() {
		for _, t.groupSize = range []int{128, 256, 512, 1024} {
			for _, t.loads = range []int{2, 4, 8} {
				if t.groupSize*t.columns > mostSums || t.registers() > min(registersPerUnit/t.groupSize, mostRegisters) {
					continue
				}
				for _, groupsPerUnit := range []int{0, 1, 2, 4} {
					t.splits = max(min(groupsPerUnit*units/t.tiles(), harness.CeilDiv(p.k, t.slices()*t.loads)), 1)
					plans = append(plans, t)
				}
			}
		}
	}
	return plans
}

// thinSlices returns the shapes of a slice that are at most twice as large as C.
func (p problem) thinSlices() (shapes []thinPlan) {
	// Fewer lanes would read less than two sectors of memory from each line.
	const fewestLanes, mostItems, mostAcross, mostColumns = 4, 64, 8, 8
	runs := harness.CeilDiv(p.tall(), product.Run)
	for lanes := 1; lanes <= mostItems && lanes < 2*runs; lanes *= 2 {
		for _, columns := range []int{2, 4, mostColumns} {
			columns = min(columns, p.flat())
			for across := 1; lanes >= min(fewestLanes, runs) && across <= min(mostAcross, mostItems/lanes) && across/2*columns < p.flat(); across *= 2 {
				shapes = append(shapes, thinPlan{problem: p, lanes: lanes, across: across, columns: columns})
			}
		}
	}
	return shapes
}

func (t thinPlan) slices() int { return t.groupSize / (t.lanes * t.across) }
func (t thinPlan) down() int   { return harness.CeilDiv(t.tall(), product.Run*t.lanes) }
func (t thinPlan) over() int   { return harness.CeilDiv(t.flat(), t.columns*t.across) }
func (t thinPlan) tiles() int  { return t.down() * t.over() }

func (t thinPlan) tallAligned() bool { return t.tall()%product.Run == 0 }
func (t thinPlan) flatAligned() bool { return t.flat()%product.Run == 0 && t.columns%product.Run == 0 }

// registers estimates a work-item's: its addresses, its sums and its loads.
func (t thinPlan) registers() int {
	const addresses = 22
	return addresses + product.Run*t.columns + t.loads*(product.Run+t.columns)
}

// stepCycles estimates what one step of the depth takes a warp, which reads a cache line at a time.
func (t thinPlan) stepCycles() float64 {
	const perStep, perColumn, perLine, lineFloats = 10.5, 1.22, 0.5, 32
	slices, tallLoads, flatLoads := max(warpSize/(t.lanes*t.across), 1), product.Run, t.columns
	if t.tallAligned() {
		tallLoads /= product.Run
	}
	if t.flatAligned() {
		flatLoads /= product.Run
	}
	lines := tallLoads*slices + flatLoads*min(slices, harness.CeilDiv(slices*t.flat(), lineFloats))
	return perStep + perColumn*float64(t.columns) + perLine*float64(lines)
}

func (t thinPlan) microseconds(units int) float64 {
	const (
		launch = 3.46
		// What a round of loads waits, and each load in it. A factor past cachedBytes comes from further away.
		perRound, perLoad, ifUncached, cachedBytes = 0.262, 0.0387, 0.5, 24e6
		// In cycles, for adding a warp's column to the other slices'.
		perAdded = 11.2
		// For each element that a group stores, for handing sums to the last group, and for each load of them.
		perStored, handOver, perPartLoaded = 1.5e-4, 1.62, 0.031
	)
	groups := harness.CeilDiv(t.tiles()*t.splits, units)
	rounds, warps := harness.CeilDiv(harness.CeilDiv(t.k, t.splits), t.slices()*t.loads), groups*t.groupSize/warpSize
	wait := perRound + perLoad*float64(t.loads)
	if floatBytes*t.tall()*t.k > cachedBytes {
		wait += ifUncached
	}
	waiting := wait * float64(rounds*harness.CeilDiv(groups, registersPerUnit/(t.groupSize*t.registers())))
	working := float64(warps*rounds*t.loads) * t.stepCycles() / product.CyclesPerMicrosecond
	adding := perAdded * float64(warps*t.columns*min(t.splits, 2)) / product.CyclesPerMicrosecond
	storing := perStored * float64(groups*product.Run*t.lanes*t.across*t.columns)

	time := launch + t.besideMemory(math.Hypot(waiting, working)+adding+storing, 1)
	if t.splits > 1 {
		time += handOver + perPartLoaded*float64(harness.CeilDiv(t.splits, t.slices())*t.columns)
	}
	return time
}

func (t thinPlan) launch(c *harness.Case, out floats) error {
	t = t.fitted(c)
	c.Define("TALL_ALIGNED", t.tallAligned())
	c.Define("FLAT_ALIGNED", t.flatAligned())
	tall, flat, steps := t.a, t.bt, [2]uint32{1, uint32(t.m)}
	if t.m < t.n {
		tall, flat, steps = t.bt, t.a, [2]uint32{uint32(t.m), 1}
	}
	tiles, parts := 1, 1
	if t.splits > 1 {
		tiles, parts = t.tiles(), t.tiles()*t.splits
	}
	c.Launch("multiply_thin", harness.Groups(t.down(), t.groupSize).By(harness.Groups(t.over(), 1)).By(harness.Groups(t.splits, 1)),
		tall, uint32(t.tall()), flat, uint32(t.flat()), uint32(t.k), out, steps,
		harness.Scratch[float32](c, "parts", parts*product.Run*t.lanes*t.across*t.columns), lastgroup.Tickets(c, tiles))
	return nil
}

// fitted returns the plan as the defines that are set and the device's limits leave it.
func (t thinPlan) fitted(c *harness.Case) thinPlan {
	fit := func(name string, value *int, limit int) {
		c.DefinedOr(name, *value)
		*value = c.Fit(name, limit)
	}
	const mostLoads = 64
	// A work-group holds at least one slice of the size that is set.
	t.groupSize = max(t.groupSize, max(c.DefinedOr("THIN_LANES", 0), 1)*max(c.DefinedOr("THIN_ACROSS", 0), 1))
	fit("THIN_COLUMNS", &t.columns, t.flat())
	// Local memory also holds a ticket.
	fit("WGS", &t.groupSize, min(c.Device().MaxGroupSize, (c.Device().LocalMemory/(product.Run*floatBytes)-1)/t.columns))
	fit("THIN_LANES", &t.lanes, t.groupSize)
	fit("THIN_ACROSS", &t.across, t.groupSize/t.lanes)
	fit("THIN_LOADS", &t.loads, mostLoads)
	splitLimit := min(t.k, mostSplits)
	if !c.Device().DeviceFence {
		splitLimit = 1
	}
	fit("SPLITS", &t.splits, splitLimit)
	return t
}
