// Package harness is what a benchmark's driver is written against.
//
// A driver only declares: its buffers, their contents, how outputs are checked, the launches and
// the work done. The harness builds the kernels, uploads, runs, checks and times.
// benchmarks/minmax is a complete example.
//
// A declaration that cannot be met, such as a buffer too large for the device, ends the driver at
// once, as testing.T's Skip does. So declare from the driver's own goroutine.
package harness

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
)

// A Driver declares one case. It returns an error for bad input, naming the file or the parameter
// and the cause; the run then ends with exit code 2.
type Driver func(c *Case) error

// A Case is one variant, dataset and set of parameters of a benchmark, on one device.
type Case job.Handle

func (c *Case) job() *job.Job { return job.Unwrap((*job.Handle)(c)) }

// Variant returns the name of the variant whose kernels will be built.
func (c *Case) Variant() string { return c.job().Variant }

// Kind returns the variant's kind: its manifest's key "kind", or else its name. Choose launches by
// this, so that a copy of a variant works under another name.
func (c *Case) Kind() string { return c.job().Kind }

// Revision returns the manifest's key "revision", or else 1.
func (c *Case) Revision() int { return c.job().Revision }

// HasBuildOption reports whether the variant or the user gives the compiler an option, such as -cl-mad-enable.
func (c *Case) HasBuildOption(option string) bool {
	return slices.Contains(strings.Fields(c.job().BuildOptions), option)
}

// Folder returns the dataset's files, or nil if the driver is to generate the data.
func (c *Case) Folder() *datasets.Folder { return c.job().Folder }

// Generate calls fill, which makes the contents of inputs, unless only the case's program is wanted, as by
// "suite export --kernels". So the defines and the choice of kernels must not depend on what fill does.
func (c *Case) Generate(fill func()) {
	if !c.job().WithoutData {
		fill()
	}
}

// AfterBuild calls finish once the kernels have been built, so that a compile error does not wait for it. It is for a
// slow reference that is needed outside a check, as for Work. finish may fill inputs and call Expect and Work, but it
// must declare no buffer, define or launch.
func (c *Case) AfterBuild(finish func()) {
	j := c.job()
	declared := func() string { return fmt.Sprintln(len(j.Buffers), len(j.Steps), j.Defines, j.Language, j.Generated) }
	j.PostponeData(func() {
		built := declared()
		if finish(); declared() != built {
			job.Fault("the host driver declares a buffer, define, source or launch in AfterBuild, which is too late for the build")
		}
	})
}

// AddSource appends generated OpenCL C to the variant's sources. It counts as input, so it is a part of
// input_sha256. The second input must have the same text.
func (c *Case) AddSource(text string) { c.job().Generated += text }

// Skip ends the driver, and the case as skipped for the given reason.
func (c *Case) Skip(format string, args ...any) { job.Skip(format, args...) }

// Note adds a remark to the case's result. A check may call it too.
func (c *Case) Note(text string) { c.job().Note(text) }

// Work is the least that any implementation must do in one sample. Rates are computed from it.
type Work struct {
	// Bytes counts global memory that is read plus memory that is written.
	Bytes int
	// Flops counts arithmetic operations. A multiply-add is two.
	Flops int
	// Items counts the benchmark's own unit of work, such as keys or edges.
	Items int
	// Arithmetic is what Flops counts: "fp32" (the default), or another of peak's limits, such as "fp64" or "int32".
	Arithmetic string
}

// Work declares the work of one sample.
func (c *Case) Work(w Work) {
	if w.Flops > 0 && w.Arithmetic == "" {
		w.Arithmetic = "fp32"
	}
	c.job().Work = record.Work(w)
}

// Save declares a file, such as a picture, that --save puts beside the output buffers.
// write may use the outputs' Result.
func (c *Case) Save(name string, write func(w io.Writer) error) {
	c.job().Files = append(c.job().Files, job.File{Name: name, Write: write})
}
