package declarative

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"clsuite/harness/verify"
	"clsuite/internal/format/element"
)

// expect gives a buffer its check, if it has an expectation.
func (d *driver) expect(b *buffer) {
	if !b.IsChecked() {
		return
	}
	c := d.comparisonFor(b)
	if !b.ExpectReference {
		c.want = d.expected(b, c)
	}
	b.declared.Tolerance, b.declared.Expectation = c.toleranceText(), d.expectation(b, c)
	if b.ExpectReference && d.job.IsReference {
		b.declared.Check = c.withFirstExecution(b)
		return
	}
	// A block must hold whole elements.
	b.declared.Blockwise = b.element.Kind != element.Struct
	if b.element.Kind != element.Scalar {
		b.declared.Element, b.declared.Wanted = b.element, c.wantedComponents
	}
	b.declared.Check = func(first int, got []byte) verify.Result {
		if c.want == nil {
			c.want = d.job.Reference(b.declared)
			d.doubtNonFinite(b, c.wanted, c.want)
		}
		result := c.compare(first, got)
		if c.exact() && c.got.Floating() && result.MaxError > 0 {
			d.job.Note(b.declared.Name + " has no tolerance, so one differently rounded operation makes it wrong")
		}
		return result
	}
}

// comparisonFor returns a buffer's comparison, without the right values.
func (d *driver) comparisonFor(b *buffer) *comparison {
	c := &comparison{got: b.element, wanted: b.element}
	if b.Tolerance != nil {
		c.abs, c.rel = d.amount(b.at.At("tolerance", "abs"), b.Tolerance.Abs), d.amount(b.at.At("tolerance", "rel"), b.Tolerance.Rel)
	}
	// A tolerance is measured from the most precise value that there is.
	if !b.ExpectReference && !c.exact() {
		c.wanted = b.element.Widened()
	}
	return c
}

// hasSecondInput reports whether the right answer follows the random buffers. A file, or a formula that reads
// none of them, may hold for the timed input only.
func (d *driver) hasSecondInput() bool {
	var random, referenced bool
	for _, b := range d.buffers {
		if b.ExpectFile != "" {
			return false
		}
		random, referenced = random || b.drawn, referenced || b.ExpectReference
	}
	return d.answerIsDrawn || random && referenced
}

// expectation identifies a buffer's right values. An expression or a script goes by its text, because the
// last bits of its values may depend on the host.
func (d *driver) expectation(b *buffer, c *comparison) string {
	switch {
	case b.ExpectReference:
		return "the reference"
	case b.ExpectScript:
		return "the script " + d.scriptSHA256
	case b.Expect != "":
		return strings.Join(strings.Fields(string(b.Expect)), "")
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(c.want))
}

// withFirstExecution is the reference's own check. Its executions start from different poisons, so they
// agree only if it writes every element and reads none too early.
func (c *comparison) withFirstExecution(b *buffer) func(int, []byte) verify.Result {
	return func(_ int, got []byte) verify.Result {
		if c.want == nil {
			c.want = slices.Clone(got)
			b.declared.Answer = c.want
		}
		return verify.Result{Elements: b.declared.Count}.And("its own first execution", c.compare(0, got))
	}
}

// doubtNonFinite finds an iteration that has blown up, since any two NaNs agree. Its borders may stay finite.
// Infinities alone can be an honest answer, such as the distances to vertices that cannot be reached.
func (d *driver) doubtNonFinite(b *buffer, t *element.Type, want []byte) {
	count, nans, infinities := b.declared.Count*len(b.element.Components), 0, 0
	for i := 0; i < b.declared.Count && b.element.Floating(); i++ {
		for k := range b.element.Components {
			if value := t.Load(want, i, k).Float(); math.IsNaN(value) {
				nans++
			} else if math.IsInf(value, 0) {
				infinities++
			}
		}
		// A quarter of finite values settles it, without a pass over all of a large buffer.
		if finite := (i+1)*len(b.element.Components) - nans - infinities; 4*finite > count {
			return
		}
	}
	if infinities == count || nans > infinities {
		d.job.Weaknesses = append(d.job.Weaknesses,
			b.declared.Name+": most of the reference's values are NaN or infinite, which a wrong kernel could give too")
	}
}

// expected returns the values of expect, expect_script or expect_file.
func (d *driver) expected(b *buffer, c *comparison) []byte {
	if b.ExpectScript {
		d.runScript()
		d.doubtNonFinite(b, c.wanted, b.scripted)
		return b.scripted
	}
	if b.Expect != "" {
		want, drawn := d.tabulate(b, "expect", b.Expect, c.wanted)
		d.answerIsDrawn = d.answerIsDrawn || drawn
		return want
	}
	if b.reference.HoldsBytesOf(b.element) {
		c.wanted = b.element
	}
	want, err := b.reference.Read(c.wanted)
	if err != nil && c.exact() && b.element.Floating() {
		d.refuse(b.at.At("expect_file"), "%w, so the buffer needs a tolerance", err)
	}
	d.check(b.at.At("expect_file"), err)
	return want
}

// noteRecording says that agreement with a recording is less than a right answer.
func (d *driver) noteRecording() {
	r := d.Recording
	if r == nil {
		return
	}
	d.job.Recorded = true
	if r.Failure != "" {
		d.job.Note(fmt.Sprintf("no output is checked, since %s when it was captured on %s (%s %s)",
			r.Failure, r.Device, r.Platform, r.DriverVersion))
		return
	}
	d.job.Note(fmt.Sprintf("checked against a recording of %s on %s (%s %s)", r.Program, r.Device, r.Platform, r.DriverVersion))
	if len(r.Varies) > 0 {
		d.job.Note(strings.Join(r.Varies, ", ") + " differed from run to run when it was captured")
	}
}
