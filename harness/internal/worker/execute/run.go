package execute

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

// Options say how to run the steps.
type Options struct {
	// EveryStep asks for an event on each command. Otherwise only each queue's first and last have
	// one, because events between launches slow a chain down.
	EveryStep bool
	// Blocker, if set, is a running command of queue 0, for which every queue waits.
	Blocker *opencl.Event
}

// Timing is when an execution ran.
type Timing struct {
	// Spans are those of the commands with an event.
	Spans []Span
	// Began, Enqueued and Ended are by the host's clock.
	Began, Enqueued, Ended time.Time
	// Blocked is set if the blocker was still running when all the steps had been enqueued.
	Blocked bool
}

// A Span is when a command ran, in nanoseconds of the device's clock.
type Span struct {
	Stage      string
	Start, End int64
}

// An execution is one pass through a job's steps.
type execution struct {
	*Session
	Options
	started map[int]bool
	marks   []*mark
	// mapped holds the memory of the buffers that are on the host, guard zones included.
	mapped map[*job.Buffer][]byte
}

// A mark is a command with an event.
type mark struct {
	stage string
	event opencl.Event
}

// Run enqueues the steps and waits for them.
func (s *Session) Run(options Options) (t Timing, err error) {
	s.Executions++
	defer s.Phases.During(fmt.Sprintf("running the kernels, in the round's execution %d", s.Executions))()
	e := &execution{Session: s, Options: options, started: map[int]bool{}}
	defer func() {
		for _, m := range e.marks {
			m.event.Release()
		}
		err = cmp.Or(err, e.unmapHostBuffers())
	}()
	if err := e.mapHostBuffers(); err != nil {
		return t, err
	}
	if e.Blocker == nil {
		// The preparations went to queue 0, and must not overlap the other queues or the clock.
		if err := e.Queue.Finish(); err != nil {
			return t, err
		}
	}
	last := map[int]int{}
	for i, step := range e.Job.Steps {
		last[step.Queue] = i
	}

	t.Began = time.Now()
	for i, step := range e.Job.Steps {
		if err := e.enqueue(step, i == last[step.Queue]); err != nil {
			return t, err
		}
	}
	if err := e.onQueues(e.started, opencl.Queue.Flush); err != nil {
		return t, err
	}
	t.Enqueued, t.Blocked = time.Now(), e.Blocker != nil && e.Blocker.Pending()
	if err := e.onQueues(e.started, opencl.Queue.Finish); err != nil {
		return t, err
	}
	t.Ended = time.Now()

	for _, m := range e.marks {
		start, end, err := m.event.Times()
		if err != nil {
			return t, err
		}
		t.Spans = append(t.Spans, Span{m.stage, start, end})
	}
	return t, nil
}

func (e *execution) onQueues(numbers map[int]bool, do func(opencl.Queue) error) error {
	for number := range numbers {
		if err := do(e.queues[number]); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) enqueue(step job.Step, last bool) error {
	queue, err := e.queue(step.Queue)
	switch {
	case err != nil:
		return err
	case step.Loop != nil:
		return e.loop(queue, step)
	case step.Transfer != nil:
		return e.transfer(queue, step)
	}
	if err := e.launch(queue, step, last); err != nil {
		return fmt.Errorf("kernel %s: %w", step.Kernel, err)
	}
	return nil
}

func (e *execution) launch(queue opencl.Queue, step job.Step, last bool) error {
	kernel, err := e.bind(step)
	if err != nil {
		return err
	}
	var after, event *opencl.Event
	first := !e.started[step.Queue]
	e.started[step.Queue] = true
	if first && step.Queue != 0 {
		after = e.Blocker
	}
	if first || last || e.EveryStep {
		event = e.mark(cmp.Or(step.Stage, step.Kernel))
	}
	// The launch decides, because NVIDIA's runtime takes larger groups than it reports for a kernel.
	err = queue.Launch(kernel, step.Global, step.Local, after, event)
	if size := groupSize(step); size > kernel.MaxGroupSize && (errors.Is(err, opencl.InvalidWorkGroupSize) || errors.Is(err, opencl.OutOfResources)) {
		// CL_OUT_OF_RESOURCES may also be the late news of an earlier kernel's fault, which is no misfit.
		if err := e.onQueues(e.started, opencl.Queue.Finish); err != nil {
			return err
		}
		return misfit(kernel.MaxGroupSize, "kernel %s needs work-groups of %d, and the device allows it %d", step.Kernel, size, kernel.MaxGroupSize)
	}
	return err
}

func (e *execution) loop(queue opencl.Queue, step job.Step) error {
	flag, others := make([]byte, 4), map[int]bool{}
	for pass := range step.Loop.Limit {
		for _, inner := range step.Loop.Body(pass) {
			if err := e.enqueue(inner, false); err != nil {
				return err
			}
			if inner.Queue != step.Queue {
				others[inner.Queue] = true
			}
		}
		// The flag may be written on any of the pass's queues.
		if err := e.onQueues(others, opencl.Queue.Finish); err != nil {
			return err
		}
		if err := queue.Read(e.Body(step.Loop.Flag), 0, flag, e.mark(readBackStage)); err != nil {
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
