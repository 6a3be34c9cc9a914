package declarative

import (
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// A loop has one set of steps for all its passes, and rewrites the numbers that depend on an index.
type loop struct {
	index string
	pass  int
	// running is set from the first pass on.
	running bool
	updates updates
}

// updates are what is done before a pass.
type updates []func()

func (u updates) run() {
	for _, update := range u {
		update()
	}
}

// eachPass has the innermost loop, if there is one, call update before each of its passes.
func (d *driver) eachPass(update func()) {
	if len(d.loops) > 0 {
		l := d.loops[len(d.loops)-1]
		l.updates = append(l.updates, update)
	}
}

// track gives set an expression's value: at once, or in each pass if it depends on one.
func (d *driver) track(later *updates, at key, text manifest.Expression, set func(scalar.Number)) {
	scope, indices := d.loopScope()
	used, err := formula.Uses(string(text), scope)
	d.check(at, err)
	if !slices.ContainsFunc(used, func(name string) bool { return slices.Contains(indices, name) }) {
		set(d.number(at, text))
		return
	}
	evaluate := d.compile(at, text, scope, indices)
	*later = append(*later, func() { set(evaluate()) })
}

func (d *driver) loopScope() (scope formula.Scope, indices []string) {
	scope = d.scope.With()
	for _, l := range d.loops {
		scope[l.index], indices = 0, append(indices, l.index)
	}
	return scope, indices
}

// compile returns a function that evaluates an expression in the present passes of the loops around it.
func (d *driver) compile(at key, text manifest.Expression, scope formula.Scope, varying []string) func() scalar.Number {
	f, err := formula.Compile(string(text), scope, varying...)
	d.check(at, err)
	around := slices.Clone(d.loops)
	return func() scalar.Number {
		d.loops = around
		for _, l := range around {
			f.Set(l.index, l.pass)
		}
		value, err := f.Number()
		d.check(at, err)
		return value
	}
}

// loop returns nil for one that never has a pass.
func (d *driver) loop(at key, listed manifest.Launch) *job.Loop {
	declared := &job.Loop{}
	var limit updates
	d.track(&limit, at.At("repeat"), listed.Repeat, func(value scalar.Number) {
		declared.Limit = d.whole(at.At("repeat"), listed.Repeat, value, 0)
	})
	d.eachPass(limit.run)
	for i, pair := range listed.Swap {
		declared.Swap = append(declared.Swap, d.swap(at.At("swap", i), d.buffers[pair[0]], d.buffers[pair[1]]))
	}
	for _, name := range listed.Clear {
		b := d.buffers[name].declared
		declared.Clear, b.Written = append(declared.Clear, b), true
	}
	if declared.Limit == 0 && limit == nil && listed.Until == "" {
		return nil
	}

	l, outer := &loop{index: listed.IndexName()}, d.loops
	d.loops = append(slices.Clip(outer), l)
	defer func() { d.loops = outer }()
	declared.Outline = append([]job.Step{}, d.steps(at.At("do"), listed.Do)...)
	declared.Body = func(pass int) []job.Step {
		l.pass, l.running = pass, true
		l.updates.run()
		return declared.Outline
	}
	if listed.Until != "" {
		declared.Until = d.until(at.At("until"), listed.Until)
		declared.Until.Unmet = func() error {
			return d.Origin.Errorf(at.At("until"), "%q still does not hold after the loop's bound of %d passes", listed.Until, declared.Limit)
		}
	}
	return declared
}

func (d *driver) swap(at key, a, b *buffer) [2]*job.Buffer {
	describe := func(b *buffer) string {
		if image := b.declared.Image; image != nil {
			return fmt.Sprintf("an image of %v, as %s", image, b.element.Name)
		}
		return fmt.Sprintf("%d of %s", b.declared.Count, b.element.Name)
	}
	if describe(a) != describe(b) {
		d.refuse(at, "only like buffers can be swapped: %s is %s, and %s is %s", a.declared.Name, describe(a), b.declared.Name, describe(b))
	}
	a.declared.Written, b.declared.Written = true, true
	return [2]*job.Buffer{a.declared, b.declared}
}

func (d *driver) until(at key, text manifest.Expression) *job.Until {
	scope, varying := d.loopScope()
	for name := range d.buffers {
		scope[name] = nil
	}
	used, err := formula.Uses(string(text), scope)
	d.check(at, err)
	until := &job.Until{}
	var loads updates
	for _, name := range used {
		if b := d.buffers[name]; b != nil {
			elements, bytes := b.enter(scope), make([]byte, b.declared.Size())
			until.Reads, b.declared.Written = append(until.Reads, job.ReadBack{From: b.declared, Into: bytes}), true
			loads, varying = append(loads, func() { elements.Load(bytes) }), append(varying, name)
		}
	}
	evaluate := d.compile(at, text, scope, varying)
	around := slices.Clone(d.loops)
	until.InC = func(pass string, read func(*job.Buffer, string) string) (string, error) {
		constants := scope.With()
		for _, l := range around {
			constants[l.index] = l.pass
		}
		variables := map[string]func(index string) string{around[len(around)-1].index: func(string) string { return pass }}
		for name, b := range d.buffers {
			if b.element.Kind == element.Scalar {
				variables[name] = func(index string) string { return read(b.declared, index) }
			}
		}
		return formula.InC(string(text), constants, variables)
	}
	until.Met = func() bool {
		loads.run()
		// NaN is no sign that an iteration has converged.
		value := evaluate().Float()
		return value > 0 || value < 0
	}
	return until
}
