package declarative

import (
	"math"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
	"clsuite/internal/format/scalar"
)

// expect gives a buffer its check, if it has an expectation.
func (d *driver) expect(b *buffer) {
	if !b.IsChecked() {
		return
	}
	var abs, rel float64
	if b.Tolerance != nil {
		abs, rel = d.amount(b.at.At("tolerance", "abs"), b.Tolerance.Abs), d.amount(b.at.At("tolerance", "rel"), b.Tolerance.Rel)
	}
	exact := abs == 0 && rel == 0
	t, want := d.reference(b, exact)

	b.declared.Blockwise = true
	b.declared.Check = func(first int, got []byte) verify.Result {
		if exact && t.Kind != scalar.Floating {
			return equalIntegers(t, got, want[first*t.Size:][:len(got)])
		}
		within := func(i int) (value, allowed float64) {
			value = t.Load(want, first+i).Float()
			if math.IsInf(value, 0) {
				return value, 0
			}
			return value, abs + rel*math.Abs(value)
		}
		result := compareNumbers(b.element, got, within)
		if exact && result.MaxError > 0 {
			d.job.Note(b.declared.Name + " has no tolerance, so one differently rounded operation makes it wrong")
		}
		return result
	}
}

func compareNumbers(t scalar.Type, got []byte, want func(i int) (value, allowed float64)) verify.Result {
	if t.Name == "float" {
		return verify.Within(job.Elements[float32](got), want)
	}
	return verify.Within(convert(t, got, scalar.Number.Float), want)
}

// reference returns the expected values and their type. That is the buffer's own, unless there is a
// tolerance to measure from a more precise value.
func (d *driver) reference(b *buffer, exact bool) (scalar.Type, []byte) {
	t := b.element
	if !exact && t.Kind == scalar.Floating {
		t = scalar.Double
	}
	if b.Expect != "" {
		return t, d.tabulate(b.at.At("expect"), b.Expect, t, b.declared.Count)
	}
	want, err := b.reference.Read(t)
	if err != nil && exact && t.Kind == scalar.Floating {
		d.refuse(b.at.At("expect_file"), "%w, so the buffer needs a tolerance", err)
	}
	d.check(b.at.At("expect_file"), err)
	return t, want
}

func equalIntegers(t scalar.Type, got, want []byte) verify.Result {
	if t.Kind == scalar.Signed {
		return verify.Exact(convert(t, got, low[int64]), convert(t, want, low[int64]))
	}
	return verify.Exact(convert(t, got, low[uint64]), convert(t, want, low[uint64]))
}
