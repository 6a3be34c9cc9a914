package hgemm

import (
	"maps"
	"math"
	"slices"

	"clsuite/harness"
	"clsuite/harness/kit/fence"
)

const ampere, hopper = 80, 90

func hasWGMMA(d harness.Device) bool {
	// If the build for sm_90a fails, the harness takes back the local memory that it had granted.
	return d.NvidiaSM == hopper && d.GrantedLocalMemory() > d.LocalMemory
}

// completions returns the plans that keep the numbers that are set, and can run on the device.
func (p plan) completions(d harness.Device) []plan {
	plans := []plan{p}
	// vary replaces each plan by one for each choice of a number, unless that is set.
	vary := func(number func(*plan) *int, choices func(plan) []int) {
		var varied []plan
		for _, q := range plans {
			values := []int{*number(&q)}
			if values[0] == 0 {
				values = choices(q)
			}
			for _, *number(&q) = range values {
				varied = append(varied, q)
			}
		}
		plans = varied
	}
	vary(func(p *plan) *int { return &p.product }, func(plan) []int { return products(d) })
	vary(func(p *plan) *int { return &p.rows }, plan.usefulRows)
	vary(func(p *plan) *int { return &p.columns }, func(p plan) []int { return p.tileSizes()[p.rows] })
	plans = slices.DeleteFunc(plans, func(p plan) bool { return !slices.Contains(p.tileSizes()[p.rows], p.columns) })
	vary(func(p *plan) *int { return &p.depth }, plan.depths)
	vary(func(p *plan) *int { return &p.copy }, plan.copies)
	vary(func(p *plan) *int { return &p.align }, plan.aligns)
	vary(func(p *plan) *int { return &p.stages }, func(p plan) []int { return []int{p.mostStages(d)} })
	for i := range plans {
		plans[i].splits = min(p.splits, plans[i].slabs())
	}
	vary(func(p *plan) *int { return &p.splits }, func(p plan) []int { return p.usefulSplits(d.ComputeUnits) })
	vary(func(p *plan) *int { return &p.adder }, func(p plan) []int { return p.adders(d) })
	return slices.DeleteFunc(plans, func(p plan) bool { return !p.runsOn(d) })
}

func products(d harness.Device) []int {
	switch {
	case hasWGMMA(d):
		return []int{mma, wgmma}
	case d.NvidiaSM >= ampere:
		return []int{mma}
	}
	return []int{plain}
}

// tileSizes returns the columns that a tile may have, by its rows.
func (p plan) tileSizes() map[int][]int {
	if p.product != wgmma {
		return map[int][]int{16: {8, 16, 32, 64}, 32: {32}, 64: {8, 64}, 128: {128}}
	}
	return map[int][]int{
		64:  {16, 32, 48, 64, 96, 128, 192, 256},
		128: {32, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 256},
		192: {96, 128, 144, 160, 176, 192},
		256: {64, 96, 112, 128, 144},
	}
}

// usefulRows leaves out a tile if a lower one covers all of A's rows.
func (p plan) usefulRows() []int {
	rows := slices.Sorted(maps.Keys(p.tileSizes()))
	if p.columns != 0 {
		return rows
	}
	covering, _ := slices.BinarySearch(rows, max(p.m, warpgroupRows))
	return rows[:min(covering+1, len(rows))]
}

// depths gives a small tile deeper slabs, which take fewer barriers.
func (p plan) depths() []int {
	if p.rows*p.columns > 128*64 {
		return []int{lineHalves}
	}
	if p.aLines()+p.columns > 80 || p.k%pieceHalves != 0 {
		return []int{lineHalves, 2 * lineHalves}
	}
	return []int{lineHalves, 2 * lineHalves, 4 * lineHalves}
}

func (p plan) copies() []int {
	copies := []int{inBackground}
	// A work-item of a wider tile would spill the pieces that it holds.
	if p.k%pieceHalves != 0 && p.rows*p.columns <= 128*128 && p.columns <= 128 {
		copies = append(copies, byRegisters)
	}
	if p.product == wgmma {
		copies = append(copies, byTensor, byAlternateRows)
	}
	return copies
}

func (p plan) aligns() []int {
	switch {
	case p.k%sectorHalves == 0, p.copy == byRegisters, p.copy == byAlternateRows:
		return []int{alignNone}
	case p.k%pieceHalves == 0:
		return []int{alignNone, alignA, alignBt, alignBoth}
	}
	return []int{alignBoth}
}

func (p plan) fewestStages() int {
	if p.product == wgmma {
		return 3
	}
	return 2
}

// mostStages returns as many as fit, and are of use.
func (p plan) mostStages(d harness.Device) int {
	p.stages = 8
	room := d.GrantedLocalMemory()
	if p.product != wgmma {
		// Two work-groups share a compute unit.
		room = max(room/2-1024, d.LocalMemory)
	}
	if p.copy == byRegisters {
		p.stages = p.fewestStages()
	}
	for p.stages > p.fewestStages() && p.localBytes() > room {
		p.stages--
	}
	return p.stages
}

func (p plan) usefulSplits(units int) []int {
	splits := []int{1}
	for _, groups := range []int{units / 4, units / 2, units, 2 * units} {
		splits = append(splits, max(min(groups/p.tiles(), p.slabs()/2), 1))
	}
	return slices.Compact(splits)
}

func (p plan) adders(d harness.Device) []int {
	if p.splits > 1 && fence.Certain(d) {
		return []int{secondLaunch, lastGroup}
	}
	return []int{secondLaunch}
}

func (p plan) runsOn(d harness.Device) bool {
	m, n := p.alignedRows()
	switch {
	case p.product == wgmma && !hasWGMMA(d), p.usesTMA() && p.product != wgmma:
		return false
	case p.lastGroupAdds() && !d.DeviceFence:
		return false
	case p.copy == byRegisters && p.align != alignNone:
		return false
	case p.copy != byRegisters && p.k%pieceHalves != 0 && p.align != alignBoth:
		return false
	case p.copy == byAlternateRows && (p.k%sectorHalves != pieceHalves || p.m <= p.rows || d.ComputeUnits < 2):
		return false
	case (m+n)*p.alignedPitch()/pieceHalves > math.MaxInt32:
		// align_rows counts its pieces in 32 bits.
		return false
	}
	return p.stages >= p.fewestStages() && p.groupSize() <= d.MaxGroupSize && p.localBytes() <= d.GrantedLocalMemory()
}
