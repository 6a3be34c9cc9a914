package job

import (
	"iter"
	"slices"

	"clsuite/internal/format/element"
	"clsuite/internal/format/texture"
)

// Placement says where a step runs and what it is timed under.
type Placement struct {
	// Stage is empty for a launch that is its own stage, named after its kernel.
	Stage string
	Queue int
}

// A Step is a launch, a loop of launches, a transfer, a flush or a wait.
type Step struct {
	Placement
	Kernel string
	// Local is nil where the runtime picks the work-group size, and Offset where the ids start at 0.
	// A launch in a loop is left out of a pass in which Global has a 0.
	Global, Local, Offset []int
	Args                  []Arg

	Loop     *Loop
	Transfer *Transfer
	// Flush is a call of clFlush, and Wait one of clFinish.
	Flush, Wait bool
}

// Product multiplies the lengths of a range or of a shape. It is 1 if there are none.
func Product(lengths []int) int {
	product := 1
	for _, length := range lengths {
		product *= length
	}
	return product
}

// A Transfer copies the same part between two buffers of one size, of which one is OnHost.
type Transfer struct {
	To, From *Buffer
	Part
	// Mapped is set if the host maps the part and copies it itself, as it always does with shared virtual memory.
	Mapped bool
}

// A Part is a range of a buffer's bytes.
type Part struct{ Offset, Bytes int }

// An Arg is a buffer or a Part of it, a null pointer, a sampler, a value, or else an amount of local memory.
type Arg struct {
	// Name, if set, is that of the kernel's parameter, and the argument's position means nothing. A launch
	// names all of its arguments or none.
	Name string

	Buffer     *Buffer
	Part       *Part
	Null       bool
	Sampler    *texture.Sampler
	Value      any
	LocalBytes int
	// Type, if set, is what the kernel must declare for the value, or for the buffer's elements.
	Type *element.Type
	// Place, if set, names the line of a manifest that gives the argument.
	Place func() string
}

// A Loop makes Limit passes, or fewer if Until ends it.
type Loop struct {
	Limit int
	// Body returns the steps of a pass. They last until its next call.
	Body func(pass int) []Step
	// Outline, if set, has the kernels and the buffers of every pass, and perhaps not its numbers.
	Outline []Step
	// Clear holds the buffers that are zeroed before each pass.
	Clear []*Buffer
	// Swap holds the pairs of buffers that exchange their memory after each pass.
	Swap  [][2]*Buffer
	Until *Until
}

// An Until ends a loop by what is read back after a pass and its swaps.
type Until struct {
	Reads []ReadBack
	Met   func() bool
	// InC writes Met as an expression of C. pass stands for the loop's own index, and read writes that
	// of a buffer's element.
	InC func(pass string, read func(b *Buffer, index string) string) (string, error)
	// Unmet is the error of a loop that reaches its limit.
	Unmet func() error
}

// A ReadBack fills Into from the start of a buffer.
type ReadBack struct {
	From *Buffer
	Into []byte
}

// outline returns steps that stand for all passes.
func (l *Loop) outline() []Step {
	if l.Outline != nil {
		return l.Outline
	}
	steps := slices.Clone(l.Body(0))
	if l.Limit < 2 {
		return steps
	}
	// The first pass may leave some kernels out.
	return append(steps, slices.DeleteFunc(slices.Clone(l.Body(1)), func(later Step) bool {
		return slices.ContainsFunc(steps, func(s Step) bool { return s.Kernel == later.Kernel })
	})...)
}

// AllSteps yields the steps, and after each loop those that stand for its passes.
func (j *Job) AllSteps() iter.Seq[Step] {
	return func(yield func(Step) bool) { walk(j.Steps, yield) }
}

func walk(steps []Step, yield func(Step) bool) bool {
	for _, step := range steps {
		if !yield(step) || step.Loop != nil && !walk(step.Loop.outline(), yield) {
			return false
		}
	}
	return true
}

// HostWaits reports whether the host has to wait for the device in the middle of an execution.
func (j *Job) HostWaits() bool {
	return slices.ContainsFunc(slices.Collect(j.AllSteps()), func(s Step) bool {
		return s.Transfer != nil || s.Wait || s.Loop != nil && s.Loop.Until != nil
	})
}
