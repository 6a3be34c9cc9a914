// Package specimen holds a single launch as plain data: its program, its sizes, and the bytes of its buffers.
// Unlike a job, a specimen needs no host driver, so "suite export --reduce" can edit it and send it to any runtime.
package specimen

import (
	"cmp"
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/job"
	"clsuite/internal/format/element"
	"clsuite/internal/format/texture"
)

// A Specimen is a program and one launch of it. One without a kernel is only built.
//
// Copies share their slices, so replace a slice where you would change it.
type Specimen struct {
	Source, Options string
	Launch
	Buffers []Buffer
}

// A Launch is a kernel with its sizes and its arguments.
type Launch struct {
	Kernel string
	// Local is nil where the runtime picks the work-group size, and Offset where the ids start at 0.
	Global, Local, Offset []int
	Args                  []Arg
}

// An Arg is as a job's, but names its buffer, and holds its value as bytes.
type Arg struct {
	// Parameter is set by Bind. Until then it has only a name, and only if the launch gives its arguments by name.
	Parameter
	Buffer     string
	Part       *job.Part
	Null       bool
	Sampler    *texture.Sampler
	Value      []byte
	ValueType  *element.Type
	LocalBytes int
}

// A Parameter is what a kernel declares for an argument.
type Parameter struct {
	Name string
	// Type tells apart any two declarations that could not take the same argument.
	Type string
}

// A Buffer is an array with the bytes that it has before the launch.
type Buffer struct {
	Name    string
	Element *element.Type
	Image   *texture.Image
	Bytes   []byte
	// Written is set if the kernel may change the buffer, and Scratch if the case does not check what it writes.
	Written, Scratch bool
	// Tolerance has the case's own tolerance for each component. It is nil where they must be exact.
	Tolerance []float64
}

// Count returns the number of elements.
func (b Buffer) Count() int { return len(b.Bytes) / b.Element.Size }

// Items returns the number of work-items.
func (l Launch) Items() int { return min(len(l.Global), 1) * job.Product(l.Global) }

// Bytes returns the size of all the buffers.
func (s Specimen) Bytes() (total int) {
	for _, b := range s.Buffers {
		total += len(b.Bytes)
	}
	return total
}

// GoesByName reports whether the arguments have names, and are not yet in the order of the kernel's parameters.
func (l Launch) GoesByName() bool {
	return len(l.Args) > 0 && l.Args[0].Name != "" && l.Args[0].Type == ""
}

// Bind puts the arguments in the order of a kernel's parameters, and gives them those names and types. From then on,
// a parameter that is deleted from the source takes its argument and its buffer with it, and none may change its type.
func (s Specimen) Bind(parameters []Parameter) (Specimen, error) {
	named := len(s.Args) == 0 || s.Args[0].Name != ""
	if !named && len(parameters) != len(s.Args) {
		return s, fmt.Errorf("%s takes %d arguments, and the launch gives %d", s.Kernel, len(parameters), len(s.Args))
	}
	var args []Arg
	for at, p := range parameters {
		if named {
			at = slices.IndexFunc(s.Args, func(a Arg) bool { return a.Name == p.Name && cmp.Or(a.Type, p.Type) == p.Type })
		}
		if at < 0 {
			return s, fmt.Errorf("the launch has no argument for the parameter %q of %s", p.Name, s.Kernel)
		}
		arg := s.Args[at]
		arg.Parameter = p
		args = append(args, arg)
	}
	s.Args = args
	return s.withoutUnusedBuffers(), nil
}

func (s Specimen) withoutUnusedBuffers() Specimen {
	s.Buffers = slices.DeleteFunc(slices.Clone(s.Buffers), func(b Buffer) bool {
		return !slices.ContainsFunc(s.Args, func(a Arg) bool { return a.Buffer == b.Name })
	})
	return s
}

// Job declares the launch. Its buffers are in the specimen's order, and have no checks.
func (s Specimen) Job() *job.Job {
	j, byName := new(job.Job), map[string]*job.Buffer{}
	for _, b := range s.Buffers {
		byName[b.Name] = &job.Buffer{
			Name: b.Name, Element: b.Element, ElementSize: b.Element.Size, Count: b.Count(), Image: b.Image,
			Written:  b.Written,
			Contents: func(offset int, room []byte) []byte { return b.Bytes[offset:][:len(room)] },
		}
		j.Buffers = append(j.Buffers, byName[b.Name])
	}
	if s.Kernel == "" {
		return j
	}
	step := job.Step{Kernel: s.Kernel, Global: s.Global, Local: s.Local, Offset: s.Offset}
	for _, a := range s.Args {
		arg := job.Arg{Buffer: byName[a.Buffer], Part: a.Part, Null: a.Null, Sampler: a.Sampler, LocalBytes: a.LocalBytes}
		if a.Value != nil {
			arg.Value, arg.Type = a.Value, a.ValueType
		}
		if s.GoesByName() {
			arg.Name = a.Name
		}
		step.Args = append(step.Args, arg)
	}
	j.Steps = []job.Step{step}
	return j
}
