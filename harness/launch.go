package harness

import (
	"encoding/binary"
	"fmt"
	"math"

	"clsuite/harness/internal/bench/job"
)

// Local is a kernel argument: that many bytes of local memory.
type Local int

func (l Local) arg() job.Arg { return job.Arg{LocalBytes: int(l)} }

// Index returns a count or an index as a kernel argument of the type Index, from blocks/index.cl.
// That has 64 bits where the device has such integers. Elsewhere a value past 2³¹ − 1 skips the case.
func (c *Case) Index(value int) any {
	if !c.job().Device.NoInt64 {
		return uint64(value)
	}
	if value > math.MaxInt32 {
		job.Skip("an index of %d needs 64-bit integers, which the device lacks", value)
	}
	return uint32(value)
}

// Launch adds a kernel launch to the sample. An argument is a Buffer, a Local, a Sampler, a number of
// the kernel's own type (uint32, float32, …), an array of them for a vector type, or a struct of those
// with its padding written out as blank fields.
func (c *Case) Launch(kernel string, over Range, args ...any) {
	j := c.job()
	step := job.Step{Placement: j.Next, Kernel: kernel, Global: over.global, Local: over.local, Offset: over.offset}
	for i, arg := range args {
		if special, ok := arg.(interface{ arg() job.Arg }); ok {
			step.Args = append(step.Args, special.arg())
			continue
		}
		if arg == nil || binary.Size(arg) < 1 {
			job.Fault("argument %d of %s is a %T: use a type of fixed size, such as uint32", i, kernel, arg)
		}
		step.Args = append(step.Args, job.Arg{Value: arg})
	}
	j.Steps = append(j.Steps, step)
}

// Stage names the launches that follow, so that they are timed together. Without it each kernel
// is a stage.
func (c *Case) Stage(name string) { c.job().Next.Stage = name }

// Chunk is Stage for launches that move this many bytes in one part of the device's memory. The
// result gives each chunk's rate, and warns of one that is slower than the others in every round.
func (c *Case) Chunk(name string, bytes int) {
	j := c.job()
	if j.Chunks == nil {
		j.Chunks = map[string]int{}
	}
	j.Chunks[name] += bytes
	c.Stage(name)
}

// Queue sends the launches that follow to the queue with this number, from 0. Launches on
// different queues may overlap, and nothing orders them.
func (c *Case) Queue(number int) { c.job().Next.Queue = number }

// Loop repeats the launches that body declares, and reads flag's first element back after each
// pass, until that is 0. The read waits for every queue that the pass used. All of it is
// inside the sample. Needing more than limit passes is an
// error.
func (c *Case) Loop(flag *Buffer[uint32], limit int, body func(pass int)) {
	j := c.job()
	placement := j.Next
	steps := func(pass int) []job.Step {
		outer, after := j.Steps, j.Next
		defer func() { j.Steps, j.Next = outer, after }()
		j.Steps, j.Next = nil, placement
		body(pass)
		return j.Steps
	}
	first := []uint32{0}
	until := &job.Until{
		Reads: []job.ReadBack{{From: flag.declared, Into: job.Bytes(first)}},
		Met:   func() bool { return first[0] == 0 },
		InC: func(_ string, read func(*job.Buffer, string) string) (string, error) {
			return read(flag.declared, "0") + " == 0", nil
		},
		Unmet: func() error {
			return fmt.Errorf("%s is still not 0 after the loop's limit of %d passes", flag.declared.Name, limit)
		},
	}
	j.Steps = append(j.Steps, job.Step{Placement: placement, Loop: &job.Loop{Limit: limit, Body: steps, Until: until}})
}
