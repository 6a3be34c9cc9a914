package folder

import (
	"bytes"
	"fmt"
	"math"
	"regexp"

	"clsuite/harness/internal/stats"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// A tolerance follows from the recorded values alone. It is never widened to make a replay pass.
type tolerance struct {
	abs, rel float64
	reason   string
}

var (
	relaxedOption   = regexp.MustCompile(`-cl-(?:fast-relaxed-math|unsafe-math-optimizations)\b`)
	relaxedFunction = regexp.MustCompile(`^(?:fast_(?:distance|length|normalize)|` +
		`(?:native|half)_(?:cos|divide|exp|exp2|exp10|log|log2|log10|powr|recip|rsqrt|sin|sqrt|tan))$`)
)

// calls reports whether the code calls a function whose name matches. A variable may have such a name too.
func calls(code []clsource.Token, function *regexp.Regexp) bool {
	for i := 1; i < len(code); i++ {
		if code[i].Text == "(" && function.MatchString(code[i-1].Text) {
			return true
		}
	}
	return false
}

func (f *Folder) tolerance(b *Buffer) tolerance {
	if b.element.Floating() {
		return floatTolerance(b, f.relaxed)
	}
	return b.steps
}

// Tolerance returns how far a buffer's values may be from the expected ones. It does not hold for integers that
// stand beside floats in a struct.
func (f *Folder) Tolerance(b *Buffer) (abs, rel float64) {
	allowed := f.tolerance(b)
	return allowed.abs, allowed.rel
}

// AllowOneStep gives a buffer of integers the tolerance of pixels.
func (b *Buffer) AllowOneStep() {
	b.steps = tolerance{abs: 1, reason: "the kernel computes floats, which a runtime may round to either neighbour"}
}

// precision returns the relative error that a type is allowed, and the distance of its numbers near 1.
func precision(t scalar.Type, relaxed bool) (allowed, ulp float64) {
	switch {
	case t.Size == 2:
		return 4e-3, 0x1p-10
	case t.Size == 8:
		return 1e-12, 0x1p-52
	case relaxed:
		return 1e-3, 0x1p-23
	}
	return 2e-5, 0x1p-23
}

// floatTolerance allows a share of each value, and the same share of a typical one, for the values
// that are small by cancellation. In a struct, the field with the smallest values sets that.
func floatTolerance(b *Buffer, relaxed bool) tolerance {
	const (
		// A few huge values, such as sentinels, must not loosen the check of the rest.
		mostMedians = 10
		// A kernel that nudges large values must not pass by doing nothing.
		shareOfChange, leastULPs = 0.05, 4
	)
	var rel, floor float64
	typical, step := math.Inf(1), math.Inf(1)
	for _, field := range floatFields(b.element) {
		allowed, ulp := precision(b.element.Components[field[0]].Type, relaxed)
		rel, floor = max(rel, allowed), max(floor, leastULPs*ulp)
		sizes, changes := b.sample(field)
		if len(sizes) == 0 {
			continue
		}
		var norm float64
		for _, size := range sizes {
			norm = math.Hypot(norm, size/math.Sqrt(float64(len(sizes))))
		}
		own := min(norm, mostMedians*stats.LowQuantile(sizes, 0.5))
		if typical = min(typical, own); len(changes) > 0 {
			step = min(step, stats.LowQuantile(changes, 0.5)/own)
		}
	}
	rel = max(floor, min(rel, shareOfChange*step))
	if math.IsInf(typical, 1) {
		return tolerance{rel: rel}
	}
	return tolerance{abs: rel * typical, rel: rel, reason: fmt.Sprintf("abs is rel times a typical value, %.2g", typical)}
}

var laneOrIndex = regexp.MustCompile(`\[\d+\]`)

// floatFields groups a type's floating components. The lanes of a buffer of vectors are one group, and
// so are the elements of an array.
func floatFields(t *element.Type) (fields [][]int) {
	places := map[string]int{}
	for k, c := range t.Components {
		if c.Kind != scalar.Floating {
			continue
		}
		name := ""
		if t.Kind == element.Struct {
			name = laneOrIndex.ReplaceAllString(c.Path, "")
		}
		if places[name] == 0 {
			fields = append(fields, nil)
			places[name] = len(fields)
		}
		fields[places[name]-1] = append(fields[places[name]-1], k)
	}
	return fields
}

// sample returns the magnitudes of the finite values other than 0 that the kernel wrote, and how far it
// moved them. What it left alone may be uninitialised.
func (b *Buffer) sample(components []int) (sizes, changes []float64) {
	const mostSampled = 1 << 16
	size, untouched := b.element.Size, bytes.Equal(b.before, b.after)
	stride, seen := 1, 0
	for i := range len(b.after) / size {
		for _, k := range components {
			value := b.element.Load(b.after, i, k).Float()
			change := math.Abs(value - b.element.Load(b.before, i, k).Float())
			if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) || change == 0 && !untouched {
				continue
			}
			if seen++; seen%stride != 0 {
				continue
			}
			if sizes = append(sizes, math.Abs(value)); change > 0 {
				changes = append(changes, change)
			}
			if len(sizes) == mostSampled {
				sizes, changes, stride = everyOther(sizes), everyOther(changes), 2*stride
			}
		}
	}
	return sizes, changes
}

func everyOther(values []float64) []float64 {
	for i := range len(values) / 2 {
		values[i] = values[2*i+1]
	}
	return values[:len(values)/2]
}
