package declarative

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// tabulate evaluates a buffer's fill or expect for each element, into an array of type t. A slow one is
// cached under all that it reads, so that later rounds and a tuner's candidates need not wait for it.
// drawn tells that it reads random values.
func (d *driver) tabulate(b *buffer, field string, text manifest.Elements, t *element.Type) (_ []byte, drawn bool) {
	at, count := b.at.At(field), b.declared.Count
	scope, own, used := d.elementScope(b, at, text, t)

	inputs := sha256.New()
	fmt.Fprintf(inputs, "%q %s %v %d %v %q\n", text, t.Name, t.Components, count, b.shape, d.Structs)
	for _, name := range used {
		if other := d.buffers[name]; other != nil {
			d.initialise(other)
			drawn = drawn || other.drawn
			fmt.Fprintln(inputs, name, other.element.Name, other.shape, sha256.Sum256(other.contents))
		} else if d.Structs[name] == nil {
			fmt.Fprintf(inputs, "%s %[2]T %#[2]v\n", name, scope[name])
		}
	}
	remember := d.job.RememberTimed
	if drawn {
		remember = d.job.Remember
	}
	return remember(hex.EncodeToString(inputs.Sum(nil)), func() []byte {
		defer d.job.During(fmt.Sprintf("evaluating the expression %v on the host, before any kernel ran", at))()
		for _, name := range used {
			if other := d.buffers[name]; other != nil {
				other.enter(scope).Load(other.contents)
			}
		}
		reads := func(name string) bool { return own[name] != nil && slices.Contains(used, name) }
		var f *formula.Formula
		var byLane bool
		var err error
		if varying := slices.Collect(maps.Keys(own)); t.Kind == element.Vector && own[manifest.Lane] != nil {
			f, byLane, err = formula.CompileLanewise(string(text), scope, varying...)
		} else {
			f, err = formula.Compile(string(text), scope, varying...)
		}
		d.check(at, err)
		table := table{t: t, array: make([]byte, count*t.Size), byLane: byLane || reads(manifest.Lane), chained: reads(manifest.Previous)}
		if slices.ContainsFunc(b.Coordinates(), reads) {
			table.coordinates, table.shape = b.Coordinates(), b.shape
		}
		var listed bool
		if !byLane && !slices.ContainsFunc(used, reads) {
			listed, err = table.fillFromList(f, count)
		}
		switch {
		case listed:
		case table.chained:
			err = table.fill(f, 0, count)
		default:
			err = inParallel(count, func(start, end int) error { return table.fill(f.Fork(), start, end) })
		}
		d.check(at, err)
		return table.array
	}), drawn
}

// elementScope returns what a buffer's fill or expect can name, the part of that which changes from element to
// element, and the names that it reads.
func (d *driver) elementScope(b *buffer, at key, text manifest.Elements, t *element.Type) (scope, own formula.Scope, used []string) {
	scope = d.scope.With()
	for name, other := range d.buffers {
		if other.HasContents() {
			scope[name] = nil
		}
	}
	own = formula.Scope{manifest.Index: 0, manifest.Previous: formula.NewElements(t, 1).At(0)}
	if _, taken := scope[manifest.Lane]; !taken {
		own[manifest.Lane] = 0
	}
	for _, name := range b.Coordinates() {
		own[name] = 0
	}
	scope = scope.With(own)
	if scope.SetPlaces([]string{manifest.Index}); b.shape != nil {
		var place []string
		for axis, name := range b.Coordinates() {
			if b.shape[axis] > 1 {
				place = append(place, name)
			}
		}
		scope.SetPlaces([]string{manifest.Index}, place)
	}
	used, err := formula.Uses(string(text), scope)
	d.check(at, err)
	return scope, own, used
}

// enter gives a scope the buffer, with elements that are yet to be loaded.
func (b *buffer) enter(scope formula.Scope) formula.Elements {
	elements := formula.NewElements(b.element, b.declared.Count)
	scope[b.declared.Name] = elements.All()
	scope.SetShape(b.declared.Name, b.shape)
	return elements
}

// A table is the array that an expression fills.
type table struct {
	t     *element.Type
	array []byte
	// These are set only if the expression reads them.
	coordinates     []string
	shape           []int
	byLane, chained bool
}

func (t table) fill(f *formula.Formula, start, end int) (err error) {
	var values []scalar.Number
	previous := formula.NewElements(t.t, 1)
	for i := start; i < end; i++ {
		f.Set(manifest.Index, i)
		for axis, rest := len(t.shape)-1, i; axis >= 0; axis-- {
			f.Set(t.coordinates[axis], rest%t.shape[axis])
			rest /= t.shape[axis]
		}
		if values, err = t.evaluate(f, values[:0]); err != nil {
			return fmt.Errorf("at i = %d, %w", i, err)
		}
		if err := t.store(i, values); err != nil {
			return err
		}
		if t.chained {
			previous.Load(t.array[i*t.t.Size:])
			f.Set(manifest.Previous, previous.At(0))
		}
	}
	return nil
}

// fillFromList takes a list of all the buffer's numbers. listed is false for an expression that gives one element.
func (t table) fillFromList(f *formula.Formula, count int) (listed bool, err error) {
	values, err := f.List()
	each := len(t.t.Components)
	switch {
	case err != nil, values == nil, t.t.Kind != element.Scalar && (len(values) == 1 || len(values) == each):
		return false, nil
	case len(values) != count*each && t.t.Kind != element.Scalar:
		return true, fmt.Errorf("it gives %d numbers, and a %s has %d and the whole buffer %d",
			len(values), t.t.Name, each, count*each)
	case len(values) != count*each:
		return true, fmt.Errorf("it gives %d numbers, and the buffer has %d: list them all, or pick one, as in x[i]",
			len(values), count)
	}
	for i := 0; i < count && err == nil; i++ {
		err = t.store(i, values[i*each:][:each])
	}
	return true, err
}

// store sets an element from its components, or from one number that stands for them all.
func (t table) store(i int, values []scalar.Number) error {
	for k := range t.t.Components {
		value := values[min(k, len(values)-1)]
		if _, ok := value.Truncate(); !ok && t.t.Components[k].Kind != scalar.Floating {
			return fmt.Errorf("at i = %d it is %v, which no integer type can hold", i, value)
		}
		t.t.Store(t.array, i, k, value)
	}
	return nil
}

// evaluate appends an element's components to values, or one number that stands for them all.
func (t table) evaluate(f *formula.Formula, values []scalar.Number) (_ []scalar.Number, err error) {
	if t.t.Kind == element.Scalar {
		value, err := f.Number()
		return append(values, value), err
	}
	components := len(t.t.Components)
	for lane := range components {
		if t.byLane {
			f.Set(manifest.Lane, lane)
		}
		if values, err = f.Numbers(values); err != nil {
			return nil, err
		}
		given := values[lane:]
		if len(given) != 1 && len(given) != components {
			return nil, fmt.Errorf("it gives %d numbers, and a %s has %d", len(given), t.t.Name, components)
		}
		if !t.byLane {
			break
		}
		values = append(values[:lane], given[min(lane, len(given)-1)])
	}
	return values, nil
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
