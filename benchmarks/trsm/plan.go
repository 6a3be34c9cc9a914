package trsm

import (
	"fmt"
	"math"
	"math/bits"

	"clsuite/harness"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/product"
)

// The values of the define SOLVER.
const (
	bySlivers      = 1 // solve.cl
	bySteps        = 2 // steps.cl
	bySubstitution = 3 // substitute.cl
)

// launchTime is what each further launch adds, in microseconds. Like the estimates below, it is fitted to times on an
// H100, and serves only to rank plans.
const launchTime = 2.3

// A shape is what a plan depends on.
type shape struct {
	n, rhs, elementBytes int
	device               harness.Device
}

// planGPU picks what the defines leave open, and returns the solver.
func planGPU[T matrix.Real](c *harness.Case, n, rhs int) (int, error) {
	s, given := shape{n, rhs, matrix.Bytes[T](), c.Device()}, c.Defined("SOLVER")
	if given < 0 || given > bySubstitution {
		return 0, fmt.Errorf("define SOLVER is %d, and must be from 1 to %d, or 0 for the driver's choice", given, bySubstitution)
	}
	best, solver, least := product.Largest(), max(given, bySlivers), math.Inf(1)
	if !product.Given(c) && given != bySubstitution {
		for _, tile := range tiles() {
			if !ringFits[T](c, tile.Rows(), tile.Columns()) || tile.Spills(s.device) {
				continue
			}
			for _, other := range []int{bySlivers, bySteps} {
				if time := s.tiledTime(tile, other); time < least && (given == 0 || given == other) {
					best, solver, least = tile, other, time
				}
			}
		}
		if given == 0 && s.substitutionTime() < least {
			solver = bySubstitution
		}
	}
	if solver == bySubstitution {
		panel, groupSize := s.panel()
		if panel == 0 {
			c.Skip("substitution needs larger work-groups than the device has")
		}
		c.Define("PANEL_WGS", groupSize)
		c.Define("PANEL", panel)
	} else {
		best.Use(c)
	}
	return c.DefinedOr("SOLVER", solver), nil
}

// tiles returns those worth choosing from. The narrow ones spread few right-hand sides over many compute units.
func tiles() []product.Tile {
	return append(product.Tiles(),
		product.Tile{GroupSize: 128, Across: 2, ItemRows: 4, ItemColumns: 4}, // 256 × 8
		product.Tile{GroupSize: 128, Across: 4, ItemRows: 8, ItemColumns: 4}, // 256 × 16
	)
}

func (s shape) tiledTime(tile product.Tile, solver int) float64 {
	const (
		firstAndLastLaunch   = 11
		packedPerMicrosecond = 4.9e6
		// A block row's loads, stores and barriers take as long as this many steps of a product. So do those of
		// each tile that steps.cl updates.
		blockRowSteps, updateSteps = 42, 7
	)
	block := tile.Rows()
	blocks, slivers := harness.CeilDiv(s.n, block), harness.CeilDiv(s.rhs, tile.Columns())
	time := firstAndLastLaunch + float64(s.n*s.n*s.elementBytes)/packedPerMicrosecond +
		float64(blocks)*s.productTime(tile, slivers, blockRowSteps) + s.diagonalTime(tile, slivers)
	for row := 1; row < blocks; row++ {
		if solver == bySlivers {
			time += s.productTime(tile, slivers, row*block)
		} else {
			time += launchTime + s.productTime(tile, slivers*(blocks-row), block+updateSteps)
		}
	}
	return time
}

// productTime is that of the multipliers or, where narrow tiles read much, that of the level 2 cache.
func (s shape) productTime(tile product.Tile, tiles, depth int) float64 {
	const floatCost, doubleCost, bytesPerUnitAndCycle = 1, 2.2, 45
	cost := float64(floatCost)
	if s.elementBytes == 8 {
		cost = doubleCost
	}
	read := float64(tiles*depth*(tile.Rows()+tile.Columns())*s.elementBytes) / float64(s.device.ComputeUnits)
	return max(cost*tile.Cycles(s.device.ComputeUnits, tiles, depth), read/bytesPerUnitAndCycle) /
		product.CyclesPerMicrosecond
}

// diagonalTime estimates all the steps of diagonal.cl.
func (s shape) diagonalTime(tile product.Tile, slivers int) float64 {
	// These are cycles. A step waits for its barrier and for local memory, and is busy with each word of its sums.
	const latency, perStep, perColumn, perSum = 130, 22, 26, 5.1
	words := float64(s.elementBytes / 4 * tile.ItemColumns)
	busy := perStep + words*(perColumn+perSum*float64(tile.ItemRows))
	step := latency + busy*tile.Turns(harness.CeilDiv(slivers, s.device.ComputeUnits))
	return float64(harness.CeilDiv(s.n, product.Run)) * step / product.CyclesPerMicrosecond
}

// panel returns substitute.cl's PANEL and PANEL_WGS, or zeros on a device that is too small.
func (s shape) panel() (rows, groupSize int) {
	const fewestRows, mostRows, mostShare, mostSlices = 8, 128, 16, 8
	// The kernel's local arrays are a block, a sum for each work-item, and two values for each row.
	const paddingAndValues = 1 + 2
	for rows = min(max(1<<bits.Len(uint(s.n-1)), fewestRows), mostRows); rows >= fewestRows; rows /= 2 {
		groupSize = s.device.FitGroup(rows * mostSlices)
		fits := (rows*(rows+paddingAndValues)+groupSize)*s.elementBytes <= s.device.GrantedLocalMemory()
		if fits && groupSize >= rows && groupSize*mostShare >= rows*rows {
			return rows, groupSize
		}
	}
	return 0, 0
}

func (s shape) substitutionTime() float64 {
	const (
		// A compute unit takes this many work-items in one turn, which lasts these times.
		itemsPerUnit                         = 1024
		timePerPanel, timePerRow, updateTime = 0.6, 0.027, 1.2
		// What each byte of an element past a float's adds to them.
		perWiderByte = 0.06
	)
	rows, groupSize := s.panel()
	if rows == 0 {
		return math.Inf(1)
	}
	turns := func(groups int) float64 {
		return float64(harness.CeilDiv(groups*groupSize, itemsPerUnit*s.device.ComputeUnits)) * (1 + perWiderByte*float64(s.elementBytes-4))
	}
	panels := harness.CeilDiv(s.n, rows)
	time := float64(panels)*launchTime + turns(s.rhs)*(float64(panels)*timePerPanel+float64(s.n)*timePerRow)
	for step := 1; step < panels; step++ {
		time += turns(s.rhs*(panels-step)) * updateTime
	}
	return time
}
