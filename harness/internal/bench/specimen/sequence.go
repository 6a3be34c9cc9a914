package specimen

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/reproducer"
	"clsuite/internal/format/element"
)

const (
	// MostBytes bounds a case's buffers, of which a reduction holds several copies.
	MostBytes = 256 << 20
	// MostSteps is how many of a case's first steps a sequence holds.
	MostSteps = 1000
	// A loop that ends by itself has a limit that is mostly far too high. Only a device could tell its true end.
	mostOpenEndedPasses = 100
)

// A Sequence is a whole case, with its loops unrolled.
type Sequence struct {
	Source, Options string
	Buffers         []Buffer
	Steps           []Step
}

// A Step is a launch, or else fills the buffer that Clear names with zeros.
type Step struct {
	Launch
	Clear string
}

// Specimen returns a launch on the sequence's buffers as they are now.
func (q *Sequence) Specimen(l Launch) Specimen {
	return Specimen{Source: q.Source, Options: q.Options, Launch: l, Buffers: q.Buffers}.withoutUnusedBuffers()
}

// Apply gives the buffers what a step has left in them. Specimens that were taken earlier stay as they are.
func (q *Sequence) Apply(step Step, left Outcome) {
	for i, b := range q.Buffers {
		if q.Buffers[i].Bytes = left.Of(b); b.Name == step.Clear {
			q.Buffers[i].Bytes = make([]byte, len(b.Bytes))
		}
	}
}

// Unroll turns a job and its program into a sequence. An output without initial bytes starts poisoned.
func Unroll(j *job.Job, source, options string) (q Sequence, err error) {
	// A loop's expressions are evaluated on the way.
	defer job.Catch(&err)
	u := unroller{swapped: map[*job.Buffer]*job.Buffer{}, types: map[*job.Buffer]*element.Type{}}
	if err := u.unroll(j.Steps); err != nil {
		return q, err
	}
	q = Sequence{Source: source, Options: options, Steps: u.steps}
	for _, b := range j.Buffers {
		buffer := Buffer{
			Name: b.Name, Element: cmp.Or(b.Element, u.types[b], b.ElementType()), Image: b.Image,
			Written: b.Written || b.NoteIfChanged != "", Bytes: bytes.Repeat([]byte{job.NaNs}, b.Size()),
		}
		buffer.Scratch = buffer.Written && b.Check == nil
		if b.Contents != nil {
			// The contents fill the array exactly, so they land in it.
			err = b.WriteContents(bytes.NewBuffer(buffer.Bytes[:0]))
		}
		if b.Check != nil && err == nil {
			buffer.Tolerance, err = reproducer.Tolerance(j, b)
		}
		if err != nil {
			return q, err
		}
		q.Buffers = append(q.Buffers, buffer)
	}
	return q, nil
}

type unroller struct {
	steps []Step
	// swapped maps a buffer to the one whose memory it has, since a loop's swap.
	swapped map[*job.Buffer]*job.Buffer
	// types has the elements that the launches declare.
	types map[*job.Buffer]*element.Type
}

func (u *unroller) present(b *job.Buffer) *job.Buffer { return cmp.Or(u.swapped[b], b) }

func (u *unroller) unroll(steps []job.Step) (err error) {
	for _, step := range steps {
		switch {
		case step.Transfer != nil:
			err = errors.New("it copies between the host and the device, and only launches can be reduced")
		case step.Loop != nil:
			err = u.loop(step.Loop)
		case step.Kernel != "" && !slices.Contains(step.Global, 0) && len(u.steps) < MostSteps:
			err = u.launch(step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *unroller) loop(loop *job.Loop) error {
	passes := min(loop.Limit, MostSteps)
	if loop.Until != nil {
		passes = min(passes, mostOpenEndedPasses)
	}
	for pass := 0; pass < passes && len(u.steps) < MostSteps; pass++ {
		for _, b := range loop.Clear {
			u.steps = append(u.steps, Step{Clear: u.present(b).Name})
		}
		if err := u.unroll(loop.Body(pass)); err != nil {
			return err
		}
		for _, pair := range loop.Swap {
			u.swapped[pair[0]], u.swapped[pair[1]] = u.present(pair[1]), u.present(pair[0])
		}
	}
	return nil
}

func (u *unroller) launch(step job.Step) (err error) {
	// A loop writes the next pass's sizes over these.
	l := Launch{
		Kernel: step.Kernel,
		Global: slices.Clone(step.Global), Local: slices.Clone(step.Local), Offset: slices.Clone(step.Offset),
	}
	for _, a := range step.Args {
		arg := Arg{Parameter: Parameter{Name: a.Name}, Part: a.Part, Null: a.Null, Sampler: a.Sampler, LocalBytes: a.LocalBytes}
		if b := a.Buffer; b != nil {
			if arg.Buffer = u.present(b).Name; a.Type != nil && a.Type.Size == b.ElementSize {
				u.types[b] = a.Type
			}
		} else if a.Value != nil {
			if arg.Value, err = binary.Append(nil, binary.NativeEndian, a.Value); err != nil {
				return fmt.Errorf("kernel %s: %w", step.Kernel, err)
			}
			if t, isScalar := reproducer.ScalarOf(a); isScalar {
				arg.ValueType = element.Of(t)
			}
		}
		l.Args = append(l.Args, arg)
	}
	u.steps = append(u.steps, Step{Launch: l})
	return nil
}
