package reduce

import (
	"bytes"
	"slices"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/internal/format/scalar"
)

// countingPeriod is a prime, so that no stride of a kernel meets equal values. Small values keep a wrong index gross.
const countingPeriod = 101

// counting returns 1, 2, 3… in the place of a buffer's components.
func counting(b specimen.Buffer) []byte {
	values, components := make([]byte, len(b.Bytes)), len(b.Element.Components)
	for at := range b.Count() * components {
		b.Element.Store(values, at/components, at%components, scalar.Int(int64(1+at%countingPeriod)))
	}
	return values
}

func zeros(b specimen.Buffer) []byte { return make([]byte, len(b.Bytes)) }

// plainData replaces each buffer's bytes with the first of the fills that keeps the fault. A report then needs none of
// the application's data. Distinct values also let more of the source go: they show a wrong index or a stale value.
func plainData(s specimen.Specimen, holds test, fills ...func(specimen.Buffer) []byte) {
	for i, b := range s.Buffers {
		for _, fill := range fills {
			filled, candidate := b, s
			if filled.Bytes = fill(b); bytes.Equal(filled.Bytes, b.Bytes) {
				break
			}
			if candidate.Buffers = with(s.Buffers, i, filled); holds(candidate) {
				s = candidate
				break
			}
		}
	}
}

// smallestValues lowers the integer arguments. Most of them are sizes, which keep the loops long and the buffers large.
func smallestValues(s specimen.Specimen, holds test) specimen.Specimen {
	const largestSize = 1 << 32
	for i, arg := range s.Args {
		if arg.ValueType == nil || arg.ValueType.Floating() {
			continue
		}
		set := func(value int) specimen.Specimen {
			lowered, candidate := arg, s
			lowered.Value = make([]byte, len(arg.Value))
			arg.ValueType.Store(lowered.Value, 0, 0, scalar.Int(int64(value)))
			candidate.Args = with(s.Args, i, lowered)
			return candidate
		}
		if value := arg.ValueType.Load(arg.Value, 0, 0).Float(); value > 1 && value < largestSize {
			s = set(least(int(value), func(n int) bool { return holds(set(n)) }))
		}
	}
	return s
}

// shortestBuffers cuts the ends off the buffers. Oclgrind tells how much of each the kernel needs.
func shortestBuffers(s specimen.Specimen, holds test) specimen.Specimen {
	for i := range s.Buffers {
		shorten := func(length int, cut func(b specimen.Buffer, length int) specimen.Buffer) {
			candidate := func(n int) specimen.Specimen {
				c := s
				c.Buffers = with(s.Buffers, i, cut(s.Buffers[i], n))
				return c
			}
			if n := least(length, func(n int) bool { return holdsParts(candidate(n), i) && holds(candidate(n)) }); n < length {
				s = candidate(n)
			}
		}
		image := s.Buffers[i].Image
		if image == nil {
			shorten(s.Buffers[i].Count(), firstElements)
			continue
		}
		for axis, length := range []int{image.Width, image.Height, image.Depth} {
			shorten(length, func(b specimen.Buffer, length int) specimen.Buffer { return cropped(b, axis, length) })
		}
	}
	return s
}

// holdsParts reports whether a buffer still has room for its sub-buffers.
func holdsParts(s specimen.Specimen, i int) bool {
	return !slices.ContainsFunc(s.Args, func(a specimen.Arg) bool {
		return a.Buffer == s.Buffers[i].Name && a.Part != nil && a.Part.Offset+a.Part.Bytes > len(s.Buffers[i].Bytes)
	})
}

func firstElements(b specimen.Buffer, count int) specimen.Buffer {
	return keepRuns(b, count, b.Count())
}

// cropped shortens an image along one axis.
func cropped(b specimen.Buffer, axis, length int) specimen.Buffer {
	image := *b.Image
	sizes := []*int{&image.Width, &image.Height, &image.Depth}
	run := b.Count()
	for _, outer := range sizes[axis+1:] {
		run /= max(1, *outer)
	}
	b = keepRuns(b, run / *sizes[axis] * length, run)
	*sizes[axis], b.Image = length, &image
	return b
}

// keepRuns keeps the first elements of each run of them.
func keepRuns(b specimen.Buffer, kept, run int) specimen.Buffer {
	b.Bytes = heads(b.Bytes, b.Element.Size, kept, run)
	b.Tolerance = heads(b.Tolerance, len(b.Element.Components), kept, run)
	return b
}

func heads[T any](values []T, perElement, kept, run int) (cut []T) {
	for chunk := range slices.Chunk(values, run*perElement) {
		cut = append(cut, chunk[:kept*perElement]...)
	}
	return cut
}
