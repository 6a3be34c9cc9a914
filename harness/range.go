package harness

import (
	"slices"

	"clsuite/harness/internal/bench/job"
)

// A Range is the shape of a launch, in one to three dimensions.
type Range struct{ global, local, offset []int }

// Groups returns a range of count work-groups with size work-items each.
func Groups(count, size int) Range { return Range{global: []int{count * size}, local: []int{size}} }

// Cover returns a range with at least items work-items, in work-groups of size.
func Cover(items, size int) Range { return Groups(CeilDiv(items, size), size) }

// By adds a dimension: Cover(nx, 32).By(Cover(ny, 8)).
func (r Range) By(next Range) Range {
	joined := Range{global: slices.Concat(r.global, next.global), local: slices.Concat(r.local, next.local)}
	if r.offset != nil || next.offset != nil {
		joined.offset = make([]int, len(joined.global))
		copy(joined.offset, r.offset)
		copy(joined.offset[len(r.global):], next.offset)
	}
	return joined
}

// From makes the global ids start at an offset in each dimension.
func (r Range) From(offsets ...int) Range {
	if len(offsets) != len(r.global) || slices.ContainsFunc(offsets, func(offset int) bool { return offset < 0 }) {
		job.Fault("a range of %d dimensions cannot start at %v", len(r.global), offsets)
	}
	r.offset = slices.Clone(offsets)
	return r
}

// CeilDiv returns how many pieces of a size it takes to cover n.
func CeilDiv(n, size int) int { return (n + size - 1) / size }
