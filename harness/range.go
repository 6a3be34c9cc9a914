package harness

import "slices"

// A Range is the shape of a launch, in one to three dimensions.
type Range struct{ global, local []int }

// Groups returns a range of count work-groups with size work-items each.
func Groups(count, size int) Range { return Range{[]int{count * size}, []int{size}} }

// Cover returns a range with at least items work-items, in work-groups of size.
func Cover(items, size int) Range { return Groups(CeilDiv(items, size), size) }

// By adds a dimension: Cover(nx, 32).By(Cover(ny, 8)).
func (r Range) By(next Range) Range {
	return Range{slices.Concat(r.global, next.global), slices.Concat(r.local, next.local)}
}

// CeilDiv returns how many pieces of a size it takes to cover n.
func CeilDiv(n, size int) int { return (n + size - 1) / size }
