package declarative

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/internal/format/scalar"
)

// tabulate evaluates an expression for each index, into an array of type t. A slow one is cached
// under all that it reads, so that later rounds and a tuner's candidates need not wait for it.
func (d *driver) tabulate(at key, text manifest.Expression, t scalar.Type, count int) []byte {
	scope := d.scope.With(formula.Scope{manifest.Index: 0, manifest.Previous: widen(t, scalar.Int(0))})
	for name, b := range d.buffers {
		if b.HasContents() {
			scope[name] = nil
		}
	}
	used, err := formula.Uses(string(text), scope)
	d.check(at, err)

	inputs := sha256.New()
	fmt.Fprintf(inputs, "%q %s %d\n", text, t.Name, count)
	for _, name := range used {
		if b := d.buffers[name]; b != nil {
			fmt.Fprintln(inputs, name, b.element.Name, sha256.Sum256(b.contents))
		} else {
			fmt.Fprintf(inputs, "%s %[2]T %#[2]v\n", name, scope[name])
		}
	}
	return d.job.Remember(hex.EncodeToString(inputs.Sum(nil)), func() []byte {
		defer d.job.During(fmt.Sprintf("evaluating the expression %v on the host, before any kernel ran", at))()
		for _, name := range used {
			if b := d.buffers[name]; b != nil {
				scope[name] = b.widened()
			}
		}
		f, err := formula.Compile(string(text), scope, manifest.Index, manifest.Previous)
		d.check(at, err)
		array := make([]byte, count*t.Size)
		if slices.Contains(used, manifest.Previous) {
			err = evaluate(f, t, array, 0, count, true)
		} else {
			err = inParallel(count, func(start, end int) error { return evaluate(f.Fork(), t, array, start, end, false) })
		}
		d.check(at, err)
		return array
	})
}

func evaluate(f *formula.Formula, t scalar.Type, array []byte, start, end int, chained bool) error {
	for i := start; i < end; i++ {
		f.Set(manifest.Index, i)
		value, err := f.Number()
		if err != nil {
			return fmt.Errorf("at i = %d, %w", i, err)
		}
		if _, ok := value.Truncate(); !ok && t.Kind != scalar.Floating {
			return fmt.Errorf("at i = %d it is %v, which no integer type can hold", i, value)
		}
		t.Store(array, i, value)
		if chained {
			f.Set(manifest.Previous, widen(t, t.Load(array, i)))
		}
	}
	return nil
}

// inParallel returns the error of the earliest range that has one.
func inParallel(count int, work func(start, end int) error) (first error) {
	var lock sync.Mutex
	earliest := count
	datasets.Parallel(count, func(start, end int) {
		err := work(start, end)
		lock.Lock()
		defer lock.Unlock()
		if err != nil && start < earliest {
			earliest, first = start, err
		}
	})
	return first
}

// widen returns a value of type t as expressions see it: an int or a float64.
func widen(t scalar.Type, value scalar.Number) any {
	if t.Kind == scalar.Floating {
		return value.Float()
	}
	return low[int](value)
}

// widened is widen for all of a buffer's initial contents.
func (b *buffer) widened() any {
	if b.element.Kind == scalar.Floating {
		return convert(b.element, b.contents, scalar.Number.Float)
	}
	return convert(b.element, b.contents, low[int])
}

func low[T int | int64 | uint64](value scalar.Number) T {
	bits, _ := value.Truncate()
	return T(bits)
}

func convert[T any](t scalar.Type, array []byte, to func(scalar.Number) T) []T {
	values := make([]T, len(array)/t.Size)
	datasets.Fill(values, func(i int) T { return to(t.Load(array, i)) })
	return values
}
