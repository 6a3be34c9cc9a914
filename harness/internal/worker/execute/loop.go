package execute

import (
	"cmp"
	"slices"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
)

const (
	readBackStage = "read-back"
	// With this many launches of a loop enqueued, the device does not run out of work while the host waits.
	batchLaunches = 1024
)

// A pace keeps the host at most two batches ahead of the device. Each waiting command takes memory,
// and so does each event.
type pace struct {
	launches int
	// behind is the end of the batch before this one.
	behind opencl.Event
}

func (e *execution) loop(queue opencl.Queue, step job.Step) error {
	loop, others := step.Loop, map[int]bool{}
	for pass := range loop.Limit {
		if err := e.clear(queue, loop.Clear); err != nil {
			return err
		}
		for _, inner := range loop.Body(pass) {
			if slices.Contains(inner.Global, 0) {
				continue
			}
			if err := cmp.Or(e.keepPace(queue), e.enqueue(inner, false)); err != nil {
				return err
			}
			if inner.Queue != step.Queue {
				others[inner.Queue] = true
			}
		}
		for _, pair := range loop.Swap {
			e.swap(pair[0], pair[1])
		}
		if loop.Until == nil {
			continue
		}
		if err := e.readBack(queue, others, loop.Until.Reads); err != nil || loop.Until.Met() {
			return err
		}
	}
	if loop.Until != nil {
		return loop.Until.Unmet()
	}
	return nil
}

func (e *execution) clear(queue opencl.Queue, buffers []*job.Buffer) error {
	for _, b := range buffers {
		// The passes that follow may launch nothing.
		if err := cmp.Or(e.launchHeld(true), queue.Fill(e.body(b), b.Size(), 0)); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) readBack(queue opencl.Queue, others map[int]bool, reads []job.ReadBack) error {
	// A flag may be written on any of the pass's queues.
	if err := cmp.Or(e.launchHeld(false), e.onQueues(others, opencl.Queue.Finish)); err != nil {
		return err
	}
	for _, read := range reads {
		if err := queue.Read(e.body(read.From), 0, read.Into, e.mark(readBackStage)); err != nil {
			return err
		}
	}
	return nil
}

// keepPace waits, at the end of a batch, for the end of the batch before it.
func (e *execution) keepPace(queue opencl.Queue) (err error) {
	if e.pace.launches++; e.pace.launches%batchLaunches != 0 {
		return nil
	}
	earlier := e.pace.behind
	defer earlier.Release()
	if e.pace.behind, err = queue.Mark(); err != nil || earlier == 0 {
		return cmp.Or(err, queue.Flush())
	}
	if err := cmp.Or(queue.Flush(), earlier.Wait()); err != nil {
		return err
	}
	finished := slices.IndexFunc(e.marks, func(m *mark) bool { return m.event.Pending() })
	if finished < 0 {
		finished = len(e.marks)
	}
	return e.collect(finished)
}
