package opencl

import "errors"

const (
	eventExecutionStatus = 0x11D3
	profilingStart       = 0x1282
	profilingEnd         = 0x1283
)

// An Event stands for an enqueued command. Its receiver releases it.
type Event handle

// Times returns the device's clock, in nanoseconds, at the start and the end of a finished
// command. It returns the command's own error if that failed, and zeros if the runtime keeps no times.
func (e Event) Times() (start, end int64, err error) {
	info := &query{call: "clGetEventInfo", get: clGetEventInfo, object: handle(e)}
	if status := number[int32](info, eventExecutionStatus); status < 0 {
		return 0, 0, check("executing a command", int32(status))
	}
	q := &query{call: "clGetEventProfilingInfo", get: clGetEventProfilingInfo, object: handle(e), err: info.err}
	start, end = int64(number[uint64](q, profilingStart)), int64(number[uint64](q, profilingEnd))
	if errors.Is(q.err, noProfilingInfo) {
		return 0, 0, nil
	}
	return start, end, q.err
}

// Wait returns once the command has finished.
func (e Event) Wait() error { return check("clWaitForEvents", clWaitForEvents(1, (*handle)(&e))) }

// Release frees the event, if there is one.
func (e Event) Release() {
	if e != 0 {
		clReleaseEvent(handle(e))
	}
}
