// Package execute carries a job out on a device: it builds the program, holds the buffers and runs
// the steps. It neither checks nor times them. No other package calls OpenCL.
package execute

import (
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/phase"
	"clsuite/internal/format/texture"
)

// A Session is a job on an open device.
type Session struct {
	Job *job.Job
	// Device has the true limits, where the job may have been told lower ones.
	Device record.Device
	Phases *phase.Tracker
	// Executions counts the passes through the steps that were begun.
	Executions int

	open *OpenDevice
	// context owns what is made for this job alone.
	context *opencl.Context
	// mainQueue takes all that is done between executions. It is also queue 0, unless the job times its calls.
	mainQueue opencl.Queue
	queues    map[int]opencl.Queue
	recording *opencl.CommandBuffer
	program   opencl.Program
	kernels   map[string]*opencl.Kernel
	// positions has the indices of the parameters that launches name.
	positions map[parameterName]int
	// text and options are what the program was built from. A SPIR-V module has no text.
	text, options string
	module        []byte
	log           string
	// usages and kernelFiles describe the first execution.
	usages      []usage
	kernelFiles []string
	memory      map[*job.Buffer]*allocation
	// swapped maps a buffer to the one whose memory it has, since a loop's swap.
	swapped        map[*job.Buffer]*job.Buffer
	samplers       map[texture.Sampler]opencl.Sampler
	staging        []byte
	patternKernels map[string]*Checksum
	// localBytes is the most local memory that a work-group of the job has taken.
	localBytes    int
	localPoisoner Kernel
}

// NewSession readies the device for a job.
func (d *OpenDevice) NewSession(j *job.Job, phases *phase.Tracker) *Session {
	return &Session{
		Job: j, Device: d.device, Phases: phases,
		open: d, context: d.context.Scope(), mainQueue: d.queue, queues: map[int]opencl.Queue{},
		kernels: map[string]*opencl.Kernel{}, memory: map[*job.Buffer]*allocation{},
		swapped: map[*job.Buffer]*job.Buffer{}, samplers: map[texture.Sampler]opencl.Sampler{},
		patternKernels: map[string]*Checksum{}, positions: map[parameterName]int{},
	}
}

// Release frees all that was made for the job, once its commands have ended.
func (s *Session) Release() error {
	defer s.context.Release()
	return s.mainQueue.Finish()
}

// Profiles reports whether the device gives the times of its commands.
func (s *Session) Profiles() bool { return s.mainQueue.Profiles }

// queue makes a queue at its first use, since a loop's steps are not known before they run.
func (s *Session) queue(number int) (queue opencl.Queue, err error) {
	queue, made := s.queues[number]
	if !made {
		if queue, err = s.newQueue(number); err == nil {
			s.queues[number] = queue
		}
	}
	return queue, err
}

func (s *Session) newQueue(number int) (opencl.Queue, error) {
	switch {
	case s.Job.Submission == job.OutOfOrder:
		return s.context.NewOutOfOrderQueue()
	case s.Job.TimesCalls():
		return s.context.NewPlainQueue()
	case number == 0:
		return s.mainQueue, nil
	}
	return s.context.NewQueue()
}

// Overlaps reports whether steps have run on more than one queue.
func (s *Session) Overlaps() bool { return len(s.queues) > 1 }
