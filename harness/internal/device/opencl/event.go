package opencl

const (
	eventExecutionStatus = 0x11D3
	profilingStart       = 0x1282
	profilingEnd         = 0x1283
)

// An Event stands for an enqueued command. Its receiver releases it.
type Event handle

// Times returns the device's clock, in nanoseconds, at the start and the end of a finished
// command. It returns the command's own error if that failed, and zeros if the runtime gives no times.
func (e Event) Times() (start, end int64, err error) {
	info := &query{call: "clGetEventInfo", get: clGetEventInfo, object: handle(e)}
	if status := number[int32](info, eventExecutionStatus); status < 0 {
		return 0, 0, check("executing a command", int32(status))
	}
	q := &query{get: clGetEventProfilingInfo, object: handle(e)}
	start, end = int64(number[uint64](q, profilingStart)), int64(number[uint64](q, profilingEnd))
	if q.err != nil {
		return 0, 0, info.err
	}
	return start, end, info.err
}

// Pending reports whether the command has yet to finish.
func (e Event) Pending() bool {
	return number[int32](&query{get: clGetEventInfo, object: handle(e)}, eventExecutionStatus) > 0
}

// Wait returns when the command has finished.
func (e Event) Wait() error { return check("clWaitForEvents", clWaitForEvents(1, (*handle)(&e))) }

// Release frees the event, if there is one.
func (e Event) Release() {
	if e != 0 {
		clReleaseEvent(handle(e))
	}
}
