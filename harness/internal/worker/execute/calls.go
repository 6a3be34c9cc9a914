package execute

import (
	"errors"
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
)

// CheckCalls skips a job whose submission or whose memory the device lacks.
func (s *Session) CheckCalls() error {
	uses := func(place job.Place) bool {
		return slices.ContainsFunc(s.Job.Buffers, func(b *job.Buffer) bool { return b.Place == place })
	}
	var lacking string
	switch {
	case s.Job.Submission == job.OutOfOrder && !s.context.HasOutOfOrderQueues():
		lacking = "out-of-order queues"
	case s.Job.Submission == job.CommandBuffer && !s.Device.Has(opencl.CommandBufferExtension):
		lacking = opencl.CommandBufferExtension
	case uses(job.CoarseSVM) && !s.context.HasSVM(false):
		lacking = "shared virtual memory"
	case uses(job.FineSVM) && !s.context.HasSVM(true):
		lacking = "fine-grained shared virtual memory"
	default:
		return nil
	}
	return job.Stop{Status: record.Skipped, Message: "the device lacks " + lacking}
}

// replay enqueues the job's command buffer. The first execution, which is never a sample, records that buffer.
func (e *execution) replay() (err error) {
	if e.recording == nil {
		if e.recording, err = e.record(); err != nil {
			return err
		}
	}
	e.queues[0], e.started[0] = e.recording.Queue, true
	return e.recording.Enqueue()
}

func (s *Session) record() (*opencl.CommandBuffer, error) {
	recording, err := s.context.NewCommandBuffer()
	if err != nil {
		return nil, err
	}
	for _, step := range s.Job.Steps {
		if step.Kernel == "" || step.Queue != 0 {
			return nil, errors.New("a command buffer takes only launches on queue 0")
		}
		kernel, err := s.bind(step)
		if err == nil {
			err = recording.Launch(kernel, step.Offset, step.Global, step.Local)
		}
		if err != nil {
			return nil, fmt.Errorf("kernel %s: %w", step.Kernel, err)
		}
	}
	return recording, recording.Finalize()
}
