package fft

import (
	"slices"

	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

// A step is one launch of portable.cl, less its buffers.
type step struct {
	kernel       string
	table        int
	sign         int32
	sizes        []int
	items, wrote int
}

// byRadices declares the variant portable.
func byRadices[T matrix.Real](c *harness.Case, s shape, x, y *harness.Buffer[T]) {
	sign := int32(1)
	if s.inverse {
		sign = -1
	}
	var constants tables[T]
	var steps []step
	stride := 1
	for i, n := range s.extents {
		// A shape of single points still needs its copy.
		if n > 1 || i == 0 && s.length() == 1 {
			steps = append(steps, stepsAlong(&constants, n, stride, s.points()/n, sign)...)
		}
		stride *= n
	}

	table, size, room := harness.Derived(c, "tables", constants.values), c.GroupSize("WGS"), 0
	for _, s := range steps {
		room = max(room, s.wrote)
	}
	scratch := []*harness.Buffer[T]{harness.Scratch[T](c, "even", 2*room), harness.Scratch[T](c, "odd", 2*room)}
	from := x
	for i, s := range steps {
		to := scratch[i%2]
		if i == len(steps)-1 {
			to = y
		}
		args := []any{from, to, table, uint32(s.table), s.sign}
		for _, n := range s.sizes {
			args = append(args, uint32(n))
		}
		c.Launch(s.kernel, harness.Cover(s.items, size), append(args, uint32(s.items))...)
		from = to
	}
}

// stepsAlong returns the steps that transform lines of n points.
func stepsAlong[T matrix.Real](constants *tables[T], n, stride, lines int, sign int32) []step {
	m := n
	if !smooth(n, 7) {
		m = paddedLengths(n)[0]
	}
	roots := constants.add(m, func(k int) complex128 { return root(k, m) })
	transform := func(sign int32) (steps []step) {
		done := 1
		for _, radix := range radicesOf(m, 4) {
			steps = append(steps, step{"butterflies", roots, sign, []int{m, stride, radix, done}, lines * m / radix, lines * m})
			done *= radix
		}
		return steps
	}
	if m == n {
		return transform(sign)
	}

	multiply := func(factors, from, to int) []step {
		return []step{{"multiply", factors, sign, []int{from, to, stride}, lines * to, lines * to}}
	}
	spectrum := filter(n, m)
	chirps := constants.add(n, func(j int) complex128 { return chirp(j, n) })
	filters := constants.add(m, func(k int) complex128 { return spectrum[k] })
	return slices.Concat(multiply(chirps, n, m), transform(sign), multiply(filters, m, m), transform(-sign),
		multiply(chirps, m, n))
}
