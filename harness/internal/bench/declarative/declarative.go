// Package declarative is the driver of the benchmarks that have none in Go: it declares the buffers and
// the launches that their manifests list.
package declarative

import (
	"math"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/scalar"
	"clsuite/internal/format/tomlfile"
)

// maxSize leaves room to multiply a size by an element's bytes.
const maxSize = 1 << 48

type key = tomlfile.Key

// A driver declares one case. Like any other, it ends at its first mistake.
type driver struct {
	file tomlfile.File
	job  *job.Job
	// scope has the case's values, and not the buffers.
	scope   formula.Scope
	buffers map[string]*buffer
	trial   bool
}

// Declare adds a manifest's buffers and launches to a job. trial marks parameters that the user did not choose,
// so that the case is skipped where the manifest makes no sense with them.
func Declare(j *job.Job, file tomlfile.File, trial bool) error {
	m, err := manifest.Parse(file)
	if err != nil {
		return err
	}
	d := &driver{file: file, job: j, scope: manifest.Scope(j.Device, j.Params, j.Defines), buffers: map[string]*buffer{}, trial: trial}
	// Sizes come first, so that a mistake in one is not found after a slow reference.
	for _, name := range m.BufferNames() {
		d.buffers[name] = d.declare(name, m.Buffers[name])
	}
	for i, launch := range m.Launches {
		if launch.In(j.Variant, j.Kind) {
			j.Steps = append(j.Steps, d.step(key{"launch", i}, launch))
		}
	}
	j.Work = d.work(m.Work)
	for _, name := range m.BufferNames() {
		d.initialise(d.buffers[name])
	}
	for _, name := range m.BufferNames() {
		d.expect(d.buffers[name])
	}
	return nil
}

func (d *driver) work(w manifest.Work) record.Work {
	amount := func(name string, text manifest.Expression) int {
		return int(math.Round(min(d.amount(key{"work", name}, text), 1<<62)))
	}
	work := record.Work{Bytes: amount("bytes", w.Bytes), Flops: amount("flops", w.Flops), Items: amount("items", w.Items)}
	if work.Flops == 0 {
		return work
	}
	work.Arithmetic = "int32"
	for _, b := range d.buffers {
		if b.element.Name == "double" {
			work.Arithmetic = "fp64"
		} else if b.element.Kind == scalar.Floating && work.Arithmetic == "int32" {
			work.Arithmetic = "fp32"
		}
	}
	return work
}

// refuse ends the run for a mistake in the manifest.
func (d *driver) refuse(at key, format string, args ...any) { d.stop(job.Refuse, at, format, args...) }

func (d *driver) stop(how func(string, ...any), at key, format string, args ...any) {
	if d.trial {
		how = job.Skip
	}
	how("%v", d.file.Errorf(at, format, args...))
}

func (d *driver) check(at key, err error) {
	if err != nil {
		d.refuse(at, "%w", err)
	}
}

func (d *driver) number(at key, text manifest.Expression) scalar.Number {
	value, err := formula.Evaluate(string(text), d.scope)
	d.check(at, err)
	return value
}

// amount evaluates an expression that may be absent, and must not be negative.
func (d *driver) amount(at key, text manifest.Expression) float64 {
	if text == "" {
		return 0
	}
	value := d.number(at, text).Float()
	if !(value >= 0 && value <= math.MaxFloat64) {
		d.refuse(at, "it is %v, and must be finite and not negative", value)
	}
	return value
}

func (d *driver) size(at key, text manifest.Expression) int {
	number := d.number(at, text)
	value := number.Float()
	if value != math.Trunc(value) {
		d.refuse(at, "%q is %v, not a whole number: / does not round, so use int(a / b) or ceildiv(a, b)", text, number)
	}
	if value < 1 || value > maxSize {
		d.refuse(at, "%q is %v, and must be from 1 to 2^48", text, number)
	}
	return int(value)
}
