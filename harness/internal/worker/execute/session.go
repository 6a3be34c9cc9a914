// Package execute carries a job out on a device: it builds the program, holds the buffers and runs
// the steps. It neither checks nor times them.
package execute

import (
	_ "embed"
	"fmt"
	"sync"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/phase"
	"clsuite/internal/format/texture"
)

//go:embed harness.cl
var harnessSource string

// A Session is a job on an open device.
type Session struct {
	Job *job.Job
	// Device has the true limits, where the job may have been told lower ones.
	Device  record.Device
	Context *opencl.Context
	// Queue is queue 0, which also takes all that is done between executions.
	Queue  opencl.Queue
	Phases *phase.Tracker
	// Executions counts the passes through the steps that were begun.
	Executions int

	queues         map[int]opencl.Queue
	program        opencl.Program
	kernels        map[string]*opencl.Kernel
	harnessProgram func() (opencl.Program, error)
	// text and options are what the program was built from. A SPIR-V module has no text.
	text, options string
	memory        map[*job.Buffer]*allocation
	// swapped maps a buffer to the one whose memory it has, since a loop's swap.
	swapped        map[*job.Buffer]*job.Buffer
	samplers       map[texture.Sampler]opencl.Sampler
	staging        []byte
	patternKernels map[string]*Checksum
}

// Open makes a context on the device that the parent chose.
func Open(chosen record.Device, j *job.Job, phases *phase.Tracker) (*Session, error) {
	s := newSession(chosen, j, phases)
	device, err := opencl.Find(chosen)
	if err != nil {
		return nil, err
	}
	if s.Context, err = device.Open(); err != nil {
		return nil, err
	}
	s.harnessProgram = sync.OnceValues(func() (opencl.Program, error) {
		defer phases.Enter("", "building the harness's own kernels")()
		program, log, err := s.Context.Build(harnessSource, "")
		if err != nil {
			err = fmt.Errorf("building the harness's own kernels: %w\n%s", err, log)
		}
		return program, err
	})
	s.Queue, err = s.queue(0)
	return s, err
}

func newSession(chosen record.Device, j *job.Job, phases *phase.Tracker) *Session {
	return &Session{
		Job: j, Device: chosen, Phases: phases,
		queues: map[int]opencl.Queue{}, kernels: map[string]*opencl.Kernel{}, memory: map[*job.Buffer]*allocation{},
		swapped: map[*job.Buffer]*job.Buffer{}, samplers: map[texture.Sampler]opencl.Sampler{}, patternKernels: map[string]*Checksum{},
	}
}

// queue makes a queue at its first use, since a loop's steps are not known before they run.
func (s *Session) queue(number int) (queue opencl.Queue, err error) {
	queue, made := s.queues[number]
	if !made {
		if queue, err = s.Context.NewQueue(); err == nil {
			s.queues[number] = queue
		}
	}
	return queue, err
}

// Overlaps reports whether steps have run on more than one queue.
func (s *Session) Overlaps() bool { return len(s.queues) > 1 }

// HarnessKernel returns a new instance of one of the kernels in harness.cl.
func (s *Session) HarnessKernel(name string) (*opencl.Kernel, error) {
	program, err := s.harnessProgram()
	if err != nil {
		return nil, err
	}
	return program.NewKernel(name)
}
