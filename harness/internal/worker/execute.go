package worker

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
)

const readBackStage = "read-back"

// An execution is one pass through a job's steps.
type execution struct {
	*round
	// everyStep asks for an event on each command. Otherwise only each queue's first and last have
	// one, because events between launches slow a chain down.
	everyStep bool
	// gate, if set, is what each queue's first command waits for.
	gate *opencl.Event

	started []bool
	marks   []*mark
	// mapped holds the memory of the buffers that are on the host, guard zones included.
	mapped map[*job.Buffer][]byte
}

// A mark is a command with an event.
type mark struct {
	stage string
	event opencl.Event
}

// A span is when a command ran, by the device's clock.
type span struct {
	stage      string
	start, end int64
}

// executeChecked runs the steps on freshly poisoned buffers.
func (r *round) executeChecked(p poison) error {
	return r.inTurn(func() error {
		err := r.reset(&p)
		if err == nil {
			_, _, err = (&execution{round: r}).run()
		}
		return err
	})
}

// run enqueues the steps and waits for them. It returns the marked commands' spans, and the time
// that it all took by the host's clock.
func (e *execution) run() (_ []span, _ time.Duration, err error) {
	defer func() {
		for _, m := range e.marks {
			m.event.Release()
		}
	}()
	defer func() { err = cmp.Or(err, e.unmapHostBuffers()) }()
	if err := e.mapHostBuffers(); err != nil {
		return nil, 0, err
	}
	if e.gate == nil {
		// The preparations went to queue 0, and must not overlap the other queues or the clock.
		if err := e.queues[0].Finish(); err != nil {
			return nil, 0, err
		}
	}
	e.started = make([]bool, len(e.queues))
	last := make([]int, len(e.queues))
	for i, step := range e.job.Steps {
		last[step.Queue] = i
	}

	begun := time.Now()
	for i, step := range e.job.Steps {
		if err := e.enqueue(step, i == last[step.Queue]); err != nil {
			return nil, 0, err
		}
	}
	for _, wait := range []func(opencl.Queue) error{opencl.Queue.Flush, opencl.Queue.Finish} {
		for _, queue := range e.queues {
			if err := wait(queue); err != nil {
				return nil, 0, err
			}
		}
	}
	wall := time.Since(begun)

	spans := make([]span, len(e.marks))
	for i, m := range e.marks {
		start, end, err := m.event.Times()
		if err != nil {
			return nil, 0, err
		}
		spans[i] = span{m.stage, start, end}
	}
	return spans, wall, nil
}

func (e *execution) enqueue(step job.Step, last bool) error {
	if step.Loop != nil {
		return e.loop(step)
	}
	if step.Transfer != nil {
		return e.transfer(step)
	}
	if err := e.launch(step, last); err != nil {
		return fmt.Errorf("kernel %s: %w", step.Kernel, err)
	}
	return nil
}

func (e *execution) launch(step job.Step, last bool) error {
	kernel, err := e.bind(step)
	if err != nil {
		return err
	}
	var after, event *opencl.Event
	first := !e.started[step.Queue]
	e.started[step.Queue] = true
	if first && step.Queue != 0 {
		after = e.gate
	}
	if first || last || e.everyStep {
		event = e.mark(cmp.Or(step.Stage, step.Kernel))
	}
	err = e.queues[step.Queue].Launch(kernel, step.Global, step.Local, after, event)
	if size := groupSize(step); size > kernel.MaxGroupSize && (errors.Is(err, opencl.InvalidWorkGroupSize) || errors.Is(err, opencl.OutOfResources)) {
		// CL_OUT_OF_RESOURCES may also be the late news of an earlier kernel's fault, which is no skip.
		if err := e.queues[step.Queue].Finish(); err != nil {
			return err
		}
		return skipped("kernel %s needs work-groups of %d, and the device allows it %d", step.Kernel, size, kernel.MaxGroupSize)
	}
	return err
}

func (e *execution) loop(step job.Step) error {
	flag := make([]byte, 4)
	for pass := range step.Loop.Limit {
		for _, inner := range step.Loop.Body(pass) {
			if err := e.enqueue(inner, false); err != nil {
				return err
			}
		}
		if err := e.queues[step.Queue].Read(e.memory[step.Loop.Flag].body, 0, flag, e.mark(readBackStage)); err != nil {
			return err
		}
		if binary.NativeEndian.Uint32(flag) == 0 {
			return nil
		}
	}
	return fmt.Errorf("%s is still not 0 after the loop's limit of %d passes", step.Loop.Flag.Name, step.Loop.Limit)
}

func (e *execution) mark(stage string) *opencl.Event {
	m := &mark{stage: stage}
	e.marks = append(e.marks, m)
	return &m.event
}
