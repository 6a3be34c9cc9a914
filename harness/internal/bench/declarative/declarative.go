// Package declarative is the driver of the benchmarks that have none in Go: it declares the buffers and
// the launches that their manifests list.
package declarative

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/script"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/scalar"
	"clsuite/internal/format/tomlfile"
)

// maxSize leaves room to multiply a size by an element's bytes.
const maxSize = 1 << 48

type key = tomlfile.Key

// A driver declares one case. Like any other, it ends at its first mistake.
type driver struct {
	*manifest.Manifest
	job   *job.Job
	types manifest.Types
	// scope has the case's values, and not the buffers.
	scope   formula.Scope
	buffers map[string]*buffer
	// inOrder holds the same buffers, sorted by name.
	inOrder []*buffer
	script  script.Command
	// scriptSHA256 identifies the script's code. It is set once the script has been asked for its buffers.
	scriptSHA256 string
	// loops are those around the launch that is being declared, outermost first.
	loops []*loop
	trial bool
	// answerIsDrawn is set once an expect formula, or the script, has read values that a second input changes.
	answerIsDrawn bool
}

// Declare adds a manifest's buffers and launches to a job. command stands for the manifest's script. trial marks
// parameters that the user did not choose, so that the case is skipped where the manifest makes no sense with them.
func Declare(j *job.Job, file tomlfile.File, command []string, trial bool) error {
	m, err := manifest.Parse(file)
	if err != nil {
		return err
	}
	types, err := m.Types(j.Params)
	if err = cmp.Or(err, m.CheckShadows(j.Variant, j.Params, j.Defines)); err != nil {
		return err
	}
	d := &driver{Manifest: m, job: j, types: types, scope: m.Scope(j.Device, j.Params, j.Defines), buffers: map[string]*buffer{}, trial: trial}
	d.script = script.Command{Words: command, Folder: filepath.Dir(file.Name)}
	for _, name := range slices.DeleteFunc(m.BufferNames(), d.belongsToOthers) {
		d.buffers[name] = d.declare(name, m.Buffers[name])
		d.inOrder = append(d.inOrder, d.buffers[name])
	}
	if j.Steps = d.steps(key{"launch"}, m.Launches); len(j.Steps) == 0 {
		d.refuse(key{"launch", 0}, "its loops have no passes, so no kernel would run")
	}
	if !j.IsReference {
		j.Work = d.work(m.Work)
	}
	d.noteRecording()
	j.PostponeData(func() {
		for _, b := range d.inOrder {
			d.initialise(b)
		}
		for _, b := range d.inOrder {
			d.expect(b)
		}
		if d.hasSecondInput() {
			j.Draw.Parts = 1
		}
	})
	return nil
}

// belongsToOthers reports whether a buffer is one that this variant has no use for, and that is sized or
// filled by a define which it lacks.
func (d *driver) belongsToOthers(name string) bool {
	isOthersDefine := func(word string) bool {
		for _, variant := range d.Variants {
			if variant.Defines[word] != nil {
				return d.scope[word] == nil
			}
		}
		return false
	}
	b := d.Buffers[name]
	return !b.IsChecked() && slices.ContainsFunc(b.Words(), isOthersDefine) && !d.Uses(d.job.Variant, name)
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
		for _, c := range b.element.Components {
			if c.Type == scalar.Double {
				work.Arithmetic = "fp64"
			} else if c.Kind == scalar.Floating && work.Arithmetic == "int32" {
				work.Arithmetic = "fp32"
			}
		}
	}
	return work
}

// refuse ends the run for a mistake in the manifest.
func (d *driver) refuse(at key, format string, args ...any) { d.stop(job.Refuse, at, format, args...) }

func (d *driver) stop(how func(string, ...any), at key, format string, args ...any) {
	message := d.Origin.Errorf(at, format, args...).Error()
	for _, l := range d.loops {
		if l.running {
			message += fmt.Sprintf(" (at %s = %d)", l.index, l.pass)
		}
	}
	if d.trial {
		panic(job.Stop{Status: record.Skipped, Message: message, RuledOut: true})
	}
	how("%s", message)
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
	return d.whole(at, text, d.number(at, text), 1)
}

// whole requires an expression's value to be a size, from least up.
func (d *driver) whole(at key, text manifest.Expression, number scalar.Number, least int) int {
	value := number.Float()
	if value != math.Trunc(value) {
		d.refuse(at, "%q is %v, not a whole number: / does not round, so use int(a / b) or ceildiv(a, b)", text, number)
	}
	if value < float64(least) || value > maxSize {
		d.refuse(at, "%q is %v, and must be from %d to 2^48", text, number, least)
	}
	return int(value)
}

// expand puts the parameters' values into a text.
func (d *driver) expand(text string) string { return manifest.Expand(text, d.job.Params) }
