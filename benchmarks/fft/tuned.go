package fft

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness"
	"clsuite/harness/kit/cores"
	"clsuite/harness/kit/matrix"
)

// radixLimits returns the choices that are left by the define MAX_RADIX.
func radixLimits(c *harness.Case, choices ...int) []int {
	if limit := cores.CountOrOpen(c, "MAX_RADIX"); limit > 0 {
		return []int{min(max(limit, 4), largestRadix)}
	}
	return choices
}

// tileBytes returns the most that a tile may take, by the device's limit and the define TILE_KIB.
func tileBytes(c *harness.Case, limit int) int {
	if kib := cores.CountOrOpen(c, "TILE_KIB"); kib > 0 {
		return min(kib<<10, limit)
	}
	return limit
}

// prepare plans the passes, and declares their tables and defines.
func prepare[T matrix.Real](c *harness.Case, t target, s shape) ([]pass, *harness.Buffer[T]) {
	passes := planFor(t, s).passes
	if len(passes) == 0 {
		c.Skip("the tiles are too small for this shape")
	}
	var constants tables[T]
	constants.add(1, func(int) complex128 { return 0 }) // A buffer cannot be empty.
	var names, kernels []string
	for i := range passes {
		p := &passes[i]
		*p = t.laidOut(*p)
		p.stages = slices.Clone(p.stages)
		constants.addFor(p)
		c.Define(fmt.Sprint("PASS_", i), p.initializer())
		names = append(names, p.String())
		kernels = append(kernels, fmt.Sprintf("KERNEL(%d,%d,%t,%d,%d)", i, len(p.stages), p.convolves, p.groupSize, p.room))
	}
	c.Define("KERNELS", strings.Join(kernels, " "))
	c.Define("INVERSE", s.inverse)
	c.Define("PLAN", strings.Join(names, ","))
	return passes, harness.Derived(c, "tables", constants.values)
}

// route returns the buffers that the passes read and write: pass i goes from number i to number i + 1. A pass works in
// place where it can, which takes less of the cache.
func route[T matrix.Real](c *harness.Case, passes []pass, x, y *harness.Buffer[T]) []*harness.Buffer[T] {
	points, paddedPoints := len(x.Data)/2, 0
	for _, p := range passes {
		paddedPoints = max(paddedPoints, p.size(p.out))
	}
	var spare, padded *harness.Buffer[T]
	buffers, current := make([]*harness.Buffer[T], len(passes)+1), y
	for i := len(passes) - 1; i >= 0; i-- {
		p := passes[i]
		if p.size(p.out) > points {
			if padded == nil {
				padded = harness.Scratch[T](c, "padded", 2*paddedPoints)
			}
			buffers[i+1] = padded
			continue
		}
		if current == nil {
			spare = harness.Scratch[T](c, "spare", 2*points)
			current = spare
		}
		buffers[i+1] = current
		switch {
		case p.inPlace() || p.size(p.in) > points:
		case current == y:
			current = spare
		default:
			current = y
		}
	}
	buffers[0] = x
	return buffers
}

// count returns how many of the conditions hold.
func count(conditions ...bool) (n float64) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
