package opencl

import (
	"errors"
	"slices"
)

const (
	deviceQueueProperties = 0x102A
	contextPlatform       = 0x1084
	queueOutOfOrder       = 1 << 0
	queueProfilingEnable  = 1 << 1
	memReadWrite          = 1 << 0
	memReadOnly           = 1 << 2
	memAllocHostPtr       = 1 << 4
	bufferCreateRegion    = 0x1220
)

// A Context is an OpenCL context on one device. It owns the queues, buffers, programs and kernels
// made from it.
type Context struct {
	id, device, platform handle
	owned                []owned
}

type owned struct {
	object  handle
	release func(handle) int32
}

// Open creates a context.
func (d Device) Open() (*Context, error) {
	if d.Unusable != "" {
		return nil, errors.New(d.Unusable)
	}
	defer keepSignalHandlers()()
	properties := []uintptr{contextPlatform, d.platform, 0}
	var code int32
	id := clCreateContext(&properties[0], 1, &d.id, 0, 0, &code)
	c := &Context{id: id, device: d.id, platform: d.platform}
	return c, c.own("clCreateContext", code, id, clReleaseContext)
}

// Scope returns a view of the context that owns nothing yet. Its Release frees only what was made through that view.
func (c *Context) Scope() *Context { return &Context{id: c.id, device: c.device, platform: c.platform} }

// Release frees everything that the context owns, newest first. The Context from Open also releases the OpenCL context
// itself.
func (c *Context) Release() {
	for _, o := range slices.Backward(c.owned) {
		o.release(o.object)
	}
	c.owned = nil
}

// Free releases a buffer before its context.
func (c *Context) Free(buffer Buffer) {
	c.owned = slices.DeleteFunc(c.owned, func(o owned) bool { return o.object == buffer.id })
	clReleaseMemObject(buffer.id)
}

// own takes charge of the object that a call made, or returns that call's error.
func (c *Context) own(call string, code int32, object handle, release func(handle) int32) error {
	if code == 0 {
		c.owned = append(c.owned, owned{object, release})
	}
	return check(call, code)
}

// NewQueue creates an in-order queue, which profiles its commands if the device can.
func (c *Context) NewQueue() (Queue, error) {
	if queue, err := c.newQueue(queueProfilingEnable); err == nil {
		return queue, nil
	}
	return c.NewPlainQueue()
}

// NewPlainQueue creates an in-order queue without profiling.
func (c *Context) NewPlainQueue() (Queue, error) { return c.newQueue(0) }

// HasOutOfOrderQueues reports whether NewOutOfOrderQueue may be called.
func (c *Context) HasOutOfOrderQueues() bool {
	return c.deviceBits(deviceQueueProperties)&queueOutOfOrder != 0
}

// NewOutOfOrderQueue creates a queue without profiling, whose commands may run in any order.
func (c *Context) NewOutOfOrderQueue() (Queue, error) { return c.newQueue(queueOutOfOrder) }

// deviceBits reads a bit field of the device, which is 0 if the runtime does not know the query.
func (c *Context) deviceBits(name uint32) uint64 {
	return uint64(number[uint64](&query{get: clGetDeviceInfo, object: c.device}, name))
}

func (c *Context) newQueue(properties uint64) (Queue, error) {
	var code int32
	queue := Queue{clCreateCommandQueue(c.id, c.device, properties, &code), properties&queueProfilingEnable != 0}
	return queue, c.own("clCreateCommandQueue", code, queue.id, clReleaseCommandQueue)
}

// A Buffer is device memory.
type Buffer struct{ id handle }

// NewBuffer allocates size bytes. Some runtimes report a lack of memory only at the first use.
func (c *Context) NewBuffer(size int) (Buffer, error) { return c.newBuffer(memReadWrite, size) }

// NewHostBuffer allocates size bytes which, once mapped, are page-locked memory of the host.
func (c *Context) NewHostBuffer(size int) (Buffer, error) {
	return c.newBuffer(memReadWrite|memAllocHostPtr, size)
}

func (c *Context) newBuffer(flags uint64, size int) (Buffer, error) {
	var code int32
	id := clCreateBuffer(c.id, flags, uintptr(size), nil, &code)
	return Buffer{id}, c.own("clCreateBuffer", code, id, clReleaseMemObject)
}

// NewSubBuffer names a part of parent. The offset is a multiple of the device's alignment.
func (c *Context) NewSubBuffer(parent Buffer, offset, size int) (Buffer, error) {
	var code int32
	id := clCreateSubBuffer(parent.id, memReadWrite, bufferCreateRegion, &[2]uintptr{uintptr(offset), uintptr(size)}, &code)
	return Buffer{id}, c.own("clCreateSubBuffer", code, id, clReleaseMemObject)
}
