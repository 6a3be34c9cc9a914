package execute

import (
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/worker/phase"
)

// Beside returns a session for another job in the same context, with queues and buffers of its own.
func (s *Session) Beside(j *job.Job, phases *phase.Tracker) (_ *Session, err error) {
	other := newSession(s.Device, j, phases)
	other.Context, other.harnessProgram = s.Context, s.harnessProgram
	other.Queue, err = other.queue(0)
	return other, err
}
