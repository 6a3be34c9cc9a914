package reduce

import (
	"slices"

	"clsuite/harness/internal/bench/specimen"
)

// A test reports whether a candidate still shows the fault.
type test func(specimen.Specimen) bool

// least returns a small number from 1 to n for which holds is true, or else n. Small candidates are cheap, so it starts
// with those. A large answer may be an eighth above the least.
func least(n int, holds func(int) bool) int {
	fails, passes := 0, 1
	for passes < n && !holds(passes) {
		fails, passes = passes, 2*passes
	}
	for passes = min(passes, n); passes-fails > max(1, passes/8); {
		if middle := (fails + passes) / 2; holds(middle) {
			passes = middle
		} else {
			fails = middle
		}
	}
	return passes
}

// with returns a copy of a slice that has another value at i.
func with[T any](values []T, i int, value T) []T {
	values = slices.Clone(values)
	values[i] = value
	return values
}

func groupSize(s specimen.Specimen, axis int) int {
	if s.Local == nil {
		return 1
	}
	return s.Local[axis]
}

// fewestGroups cuts work-groups off the end of each axis, and then off its start by means of an offset.
func fewestGroups(s specimen.Specimen, holds test) specimen.Specimen {
	one := s
	for axis := range s.Global {
		one.Global = with(one.Global, axis, min(s.Global[axis], groupSize(s, axis)))
	}
	if one.Items() < s.Items() && len(s.Global) > 1 && holds(one) {
		return one
	}
	first := func(axis, items int) specimen.Specimen {
		part := s
		part.Global = with(s.Global, axis, items)
		return part
	}
	last := func(axis, items int) specimen.Specimen {
		part := first(axis, items)
		if part.Offset == nil {
			part.Offset = make([]int, len(s.Global))
		}
		part.Offset = with(part.Offset, axis, part.Offset[axis]+s.Global[axis]-items)
		return part
	}
	for before := -1; s.Items() != before; {
		before = s.Items()
		for _, cut := range []func(axis, items int) specimen.Specimen{first, last} {
			for axis := range s.Global {
				size, groups := groupSize(s, axis), s.Global[axis]/groupSize(s, axis)
				if kept := least(groups, func(n int) bool { return holds(cut(axis, n*size)) }); kept < groups {
					s = cut(axis, kept*size)
				}
			}
		}
	}
	return s
}

// smallestGroups keeps the number of work-groups, and makes them smaller.
func smallestGroups(s specimen.Specimen, holds test) specimen.Specimen {
	for axis := range s.Local {
		resized := func(size int) specimen.Specimen {
			part := s
			part.Global, part.Local = with(s.Global, axis, s.Global[axis]/s.Local[axis]*size), with(s.Local, axis, size)
			return part
		}
		if size := least(s.Local[axis], func(size int) bool { return holds(resized(size)) }); size < s.Local[axis] {
			s = resized(size)
		}
	}
	return s
}

// fewestOptions drops the build options that the fault does not need.
func fewestOptions(s specimen.Specimen, holds test) specimen.Specimen {
	var thin func(kept, doubtful, later []string) []string
	thin = func(kept, doubtful, later []string) []string {
		candidate := s
		if candidate.Options = joinOptions(kept, later); len(doubtful) == 0 || holds(candidate) {
			return kept
		} else if len(doubtful) == 1 {
			return slices.Concat(kept, doubtful)
		}
		first, second := doubtful[:len(doubtful)/2], doubtful[len(doubtful)/2:]
		return thin(thin(kept, first, slices.Concat(second, later)), second, later)
	}
	s.Options = joinOptions(thin(nil, splitOptions(s.Options), nil))
	return s
}
