package execute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/internal/hosttime"
)

// Options say how to run the steps.
type Options struct {
	// EveryStep asks for an event on each command. Otherwise only each queue's first and last have
	// one, because events between launches slow a chain down.
	EveryStep bool
	// blocker, if set, is a running command of queue 0, for which every queue waits.
	blocker *opencl.Event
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
	// held is a launch whose arguments are set. It is enqueued only when the next command arrives, because the last
	// launch needs an event and the others must have none.
	held *heldLaunch
	// spans holds the times of the marks that have been read and released.
	marks []*mark
	spans []Span
	pace  pace
	// onHost holds the memory of the buffers that are on the host, guard zones included.
	onHost map[*job.Buffer][]byte
}

type heldLaunch struct {
	job.Step
	kernel *opencl.Kernel
	queue  opencl.Queue
	last   bool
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
		e.pace.behind.Release()
		if err = cmp.Or(err, e.takeBuffersBack()); err != nil && !t.Began.IsZero() {
			err = blameWatchdog(err, s.Device, hosttime.Since(t.Began))
		}
	}()
	// A loop's expressions are evaluated on the way.
	defer job.Catch(&err)
	if err := e.placeBuffers(); err != nil {
		return t, err
	}
	if e.blocker == nil {
		// The preparations went to queue 0, and must not overlap the other queues or the clock.
		if err := e.mainQueue.Finish(); err != nil {
			return t, err
		}
	}
	enqueueAll := e.stepByStep()
	if e.Job.Submission == job.CommandBuffer {
		enqueueAll = e.replay
	}

	t.Began = hosttime.Now()
	if err := enqueueAll(); err != nil {
		return t, err
	}
	if err := e.flushQueues(); err != nil {
		return t, err
	}
	t.Enqueued, t.Blocked = hosttime.Now(), e.blocker != nil && e.blocker.Pending()
	if err := e.onQueues(e.started, opencl.Queue.Finish); err != nil {
		return t, err
	}
	t.Ended = hosttime.Now()

	err = e.collect(len(e.marks))
	t.Spans = e.spans
	return t, cmp.Or(err, e.fetchWrittenImages())
}

// stepByStep returns a function that enqueues each of the steps.
func (e *execution) stepByStep() func() error {
	last := map[int]int{}
	for i, step := range e.Job.Steps {
		last[step.Queue] = i
	}
	return func() error {
		for i, step := range e.Job.Steps {
			if err := e.enqueue(step, i == last[step.Queue]); err != nil {
				return err
			}
		}
		return e.launchHeld(true)
	}
}

// flushQueues starts all queues before the host waits for the first. Rusticl 22.3's clFinish waits only for commands
// that have not been flushed, so a marker follows each flush, and a single queue is not flushed.
func (e *execution) flushQueues() error {
	switch {
	case e.blocker != nil:
		return e.onQueues(e.started, opencl.Queue.Flush)
	case len(e.started) == 1:
		return nil
	}
	return e.onQueues(e.started, func(queue opencl.Queue) error {
		if err := queue.Flush(); err != nil {
			return err
		}
		marker, err := queue.Mark()
		marker.Release()
		return err
	})
}

// collect turns the first marks, whose commands have finished, into spans.
func (e *execution) collect(count int) error {
	for range count {
		m := e.marks[0]
		start, end, err := m.event.Times()
		if err != nil {
			return err
		}
		m.event.Release()
		e.marks, e.spans = e.marks[1:], append(e.spans, Span{m.stage, start, end})
	}
	return nil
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
	}
	if err := e.launchHeld(false); err != nil {
		return err
	}
	switch {
	case step.Flush:
		return queue.Flush()
	case step.Wait:
		return queue.Finish()
	case step.Transfer != nil:
		return e.transfer(queue, step)
	}
	kernel, err := e.bind(step)
	if err != nil {
		return fmt.Errorf("kernel %s: %w", step.Kernel, err)
	}
	// The sizes are copied, because a loop overwrites them in its next pass.
	step.Global, step.Local = slices.Clone(step.Global), slices.Clone(step.Local)
	step.Offset = slices.Clone(step.Offset)
	e.held = &heldLaunch{step, kernel, queue, last}
	return nil
}

// launchHeld enqueues the launch that is held, if one is. final says that no command follows.
func (e *execution) launchHeld(final bool) error {
	held := e.held
	if e.held = nil; held == nil {
		return nil
	}
	if err := e.launch(held.queue, held.kernel, held.Step, held.last || final); err != nil {
		return fmt.Errorf("kernel %s: %w", held.Kernel, err)
	}
	return nil
}

func (e *execution) launch(queue opencl.Queue, kernel *opencl.Kernel, step job.Step, last bool) error {
	var after, event *opencl.Event
	first := !e.started[step.Queue]
	e.started[step.Queue] = true
	if first && step.Queue != 0 {
		after = e.blocker
	}
	if first || last || e.EveryStep {
		event = e.mark(cmp.Or(step.Stage, step.Kernel))
	}
	// The launch is tried whatever its work-group size, because NVIDIA's runtime accepts larger groups than it reports.
	err := queue.Launch(kernel, step.Offset, step.Global, step.Local, after, event)
	if size := groupSize(step); size > kernel.MaxGroupSize &&
		(errors.Is(err, opencl.InvalidWorkGroupSize) || errors.Is(err, opencl.OutOfResources)) {
		// CL_OUT_OF_RESOURCES may also report an earlier kernel's fault, and then does not mean that this launch is too
		// large.
		if err := e.onQueues(e.started, opencl.Queue.Finish); err != nil {
			return err
		}
		return misfit(kernel.MaxGroupSize, "kernel %s needs work-groups of %d, and the device allows it %d",
			step.Kernel, size, kernel.MaxGroupSize)
	}
	return err
}

// mark returns the place for a command's event, or nil if the job takes none.
func (e *execution) mark(stage string) *opencl.Event {
	if e.Job.TimesCalls() {
		return nil
	}
	m := &mark{stage: stage}
	e.marks = append(e.marks, m)
	return &m.event
}
