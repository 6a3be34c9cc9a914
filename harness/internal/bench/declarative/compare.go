package declarative

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// A comparison holds a buffer's right values, which may be of a wider type than its own.
type comparison struct {
	got, wanted *element.Type
	want        []byte
	abs, rel    float64
}

func (c *comparison) exact() bool { return c.abs == 0 && c.rel == 0 }

// toleranceText is "" for an exact comparison.
func (c *comparison) toleranceText() string {
	if c.exact() {
		return ""
	}
	return fmt.Sprintf("abs %.6g rel %.6g", c.abs, c.rel)
}

// allowed returns how far a component may be from its right value.
func (c *comparison) allowed(value float64) float64 {
	if math.IsInf(value, 0) {
		return 0
	}
	return c.abs + c.rel*math.Abs(value)
}

// compare checks the elements from first on.
func (c *comparison) compare(first int, got []byte) verify.Result {
	want := c.want[first*c.wanted.Size:]
	if c.got.Kind != element.Scalar {
		return c.compareComponents(got, want)
	}
	t, wanted := c.got.Components[0].Type, c.wanted.Components[0].Type
	if c.exact() && t.Kind != scalar.Floating {
		return equalIntegers(t, got, want[:len(got)])
	}
	within := func(i int) (value, allowed float64) {
		value = wanted.Load(want, i).Float()
		return value, c.allowed(value)
	}
	if t.Name == "float" {
		return verify.Within(job.Elements[float32](got), within)
	}
	return verify.Within(convert(t, got, scalar.Number.Float), within)
}

// compareComponents is compare for vectors and structs. Their padding may hold anything, and integers
// that stand beside floats get no tolerance.
func (c *comparison) compareComponents(got, want []byte) verify.Result {
	count, floating := len(got)/c.got.Size, c.got.Floating()
	// judge returns an element's first wrong component, or -1.
	judge := func(i int, r *verify.Result) (wrong int) {
		wrong = -1
		for k := len(c.got.Components) - 1; k >= 0; k-- {
			g, w := c.got.Load(got, i, k), c.wanted.Load(want, i, k)
			if g == w || math.IsNaN(g.Float()) && math.IsNaN(w.Float()) {
				continue
			}
			distance, allowed := math.Abs(g.Float()-w.Float()), c.allowed(w.Float())
			if distance <= math.MaxFloat64 {
				r.MaxError = max(r.MaxError, distance)
			}
			if !(distance <= allowed) || !c.isTolerant(k, floating) {
				wrong = k
			} else if allowed > 0 {
				r.MaxShare = max(r.MaxShare, distance/allowed)
			}
		}
		return wrong
	}
	parts := map[int]verify.Result{}
	var lock sync.Mutex
	datasets.Parallel(count, func(start, end int) {
		part := verify.Result{Elements: end - start}
		for i := start; i < end; i++ {
			if k := judge(i, &part); k >= 0 {
				part.Miss(i-start, func() string { return c.describe(k, c.got.Load(got, i, k), c.wanted.Load(want, i, k)) })
			}
		}
		lock.Lock()
		defer lock.Unlock()
		parts[start] = part
	})
	var total verify.Result
	for _, start := range slices.Sorted(maps.Keys(parts)) {
		total = total.Append(parts[start])
	}
	return total
}

func (c *comparison) describe(component int, got, want scalar.Number) string {
	text := fmt.Sprintf("%s got %v, want %v", c.got.Components[component].Path, got, want)
	if !c.exact() && c.got.Components[component].Kind == scalar.Floating {
		text += fmt.Sprintf(" ± %.3g", c.allowed(want.Float()))
	}
	return text
}

func (c *comparison) isTolerant(component int, besideFloats bool) bool {
	return c.got.Components[component].Kind == scalar.Floating || !besideFloats && !c.exact()
}

func (c *comparison) wantedComponents() verify.Wanted {
	floating, components := c.got.Floating(), len(c.wanted.Components)
	return verify.Wanted{Count: len(c.want) / c.wanted.Size * components, At: func(at int) (any, float64) {
		value := c.wanted.Load(c.want, at/components, at%components)
		if !c.isTolerant(at%components, floating) {
			return value, 0
		}
		return value, c.allowed(value.Float())
	}}
}

func equalIntegers(t scalar.Type, got, want []byte) verify.Result {
	if t.Kind == scalar.Signed {
		return verify.Exact(convert(t, got, low[int64]), convert(t, want, low[int64]))
	}
	return verify.Exact(convert(t, got, low[uint64]), convert(t, want, low[uint64]))
}

func low[T int64 | uint64](value scalar.Number) T {
	bits, _ := value.Truncate()
	return T(bits)
}

func convert[T any](t scalar.Type, array []byte, to func(scalar.Number) T) []T {
	values := make([]T, len(array)/t.Size)
	datasets.Fill(values, func(i int) T { return to(t.Load(array, i)) })
	return values
}
