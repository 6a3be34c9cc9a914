package opencl

import (
	"fmt"
	"strings"
)

const (
	contextPlatform      = 0x1084
	queueProfilingEnable = 1 << 1
	memReadWrite         = 1 << 0
	memAllocHostPtr      = 1 << 4
	bufferCreateRegion   = 0x1220
)

// A Context is an OpenCL context on one device. It owns the queues, buffers, programs and kernels
// made from it.
type Context struct {
	id, device handle
	releases   []func()
}

// Open creates a context.
func (d Device) Open() (*Context, error) {
	// The loader would jump through a null pointer for the calls that an older platform lacks.
	if v := d.PlatformVersion; strings.HasPrefix(v, "OpenCL 1.0") || strings.HasPrefix(v, "OpenCL 1.1") {
		return nil, fmt.Errorf("the driver offers %s, and suite needs OpenCL 1.2", v)
	}
	defer keepSignalHandlers()()
	properties := []uintptr{contextPlatform, d.platform, 0}
	var code int32
	id := clCreateContext(&properties[0], 1, &d.id, 0, 0, &code)
	c := &Context{id: id, device: d.id}
	return c, c.own("clCreateContext", code, id, clReleaseContext)
}

// Release frees everything that the context owns, newest first, and then the context.
func (c *Context) Release() {
	for i := len(c.releases) - 1; i >= 0; i-- {
		c.releases[i]()
	}
	c.releases = nil
}

// own takes charge of the object that a call made, or returns that call's error.
func (c *Context) own(call string, code int32, object handle, release func(handle) int32) error {
	if code == 0 {
		c.releases = append(c.releases, func() { release(object) })
	}
	return check(call, code)
}

// NewQueue creates an in-order queue that profiles its commands.
func (c *Context) NewQueue() (Queue, error) {
	var code int32
	id := clCreateCommandQueue(c.id, c.device, queueProfilingEnable, &code)
	return Queue{id}, c.own("clCreateCommandQueue", code, id, clReleaseCommandQueue)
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
