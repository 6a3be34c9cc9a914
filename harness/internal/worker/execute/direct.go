package execute

import (
	"cmp"
	"fmt"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
)

// This file is for work that is no step of the job: the checks, the cache flush and a burn's mix.
// All of it goes to queue 0.

// Memory is a buffer on the device.
type Memory struct {
	session *Session
	buffer  opencl.Buffer
}

// Allocate returns memory that fill has written. Some runtimes allocate only at the first use, so
// only that shows whether the memory is there.
func (s *Session) Allocate(bytes int, fill func(Memory) error) (Memory, error) {
	return s.allocateIn(s.context, bytes, fill)
}

// Keep is Allocate for one piece of memory that outlasts the session. A later session that asks for the same size
// gets it as it is.
func (s *Session) Keep(bytes int, fill func(Memory) error) (Memory, error) {
	d := s.open
	if d.keptBytes == bytes {
		return Memory{s, d.kept}, nil
	}
	if d.keptBytes != 0 {
		d.context.Free(d.kept)
		d.keptBytes = 0
	}
	m, err := s.allocateIn(d.context, bytes, fill)
	if err == nil {
		d.kept, d.keptBytes = m.buffer, bytes
	}
	return m, err
}

func (s *Session) allocateIn(owner *opencl.Context, bytes int, fill func(Memory) error) (Memory, error) {
	buffer, err := owner.NewBuffer(bytes)
	m := Memory{s, buffer}
	if err == nil {
		if err = cmp.Or(fill(m), s.mainQueue.Finish()); err != nil {
			owner.Free(buffer)
		}
	}
	return m, err
}

// Read waits for the queued commands, and copies to the host.
func (m Memory) Read(offset int, into []byte) error {
	return m.session.mainQueue.Read(m.buffer, offset, into, nil)
}

// Write waits for the queued commands, and copies from the host.
func (m Memory) Write(offset int, data []byte) error {
	return m.session.mainQueue.Write(m.buffer, offset, data, nil)
}

// Clear enqueues setting the first bytes to zero.
func (m Memory) Clear(bytes int) error { return m.session.mainQueue.Fill(m.buffer, bytes, 0) }

// FlipBit inverts the lowest bit of a byte, to test whether a check notices.
func (m Memory) FlipBit(offset int) (restore func() error, err error) {
	was := []byte{0}
	if err := m.Read(offset, was); err != nil {
		return func() error { return nil }, err
	}
	return func() error { return m.Write(offset, was) }, m.Write(offset, []byte{was[0] ^ 1})
}

// Flush hands the queued commands to the device.
func (s *Session) Flush() error { return s.mainQueue.Flush() }

// A Kernel is one of the harness's own, with the arguments that were last set.
type Kernel struct {
	session *Session
	*opencl.Kernel
}

// HarnessKernel returns a new instance of one of the kernels in harness.cl.
func (s *Session) HarnessKernel(name string) (Kernel, error) {
	leave := s.Phases.Enter("", "building the harness's own kernels")
	program, err := s.open.harnessProgram()
	if leave(); err != nil {
		return Kernel{}, err
	}
	kernel, err := program.In(s.context).NewKernel(name)
	return Kernel{s, kernel}, err
}

// BuildKernels compiles a program beside the job's, and returns the kernels with these names.
func (s *Session) BuildKernels(source string, names ...string) ([]Kernel, error) {
	program, log, err := s.context.Build(source, "")
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, log)
	}
	kernels := make([]Kernel, len(names))
	for i, name := range names {
		kernels[i].session = s
		if kernels[i].Kernel, err = program.NewKernel(name); err != nil {
			return nil, err
		}
	}
	return kernels, nil
}

// SetMemory sets an argument to a buffer.
func (k Kernel) SetMemory(index int, m Memory) error { return k.SetBuffer(index, m.buffer) }

// SetVector sets an argument to a vector of 32-bit numbers.
func (k Kernel) SetVector(index int, words []uint32) error {
	return k.SetValue(index, job.Bytes(words))
}

// Launch enqueues the kernel in one dimension. Without a work-group size, the runtime picks one.
func (k Kernel) Launch(items int, groupSize ...int) error {
	return k.session.mainQueue.Launch(k.Kernel, nil, []int{items}, groupSize, nil, nil)
}
