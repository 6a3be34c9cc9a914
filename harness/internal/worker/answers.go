package worker

import (
	"cmp"
	"os"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/protocol"
)

// keepAnswers ends a reference's round, whose first execution was right as far as can be told.
func (r *round) keepAnswers() error {
	if !r.Device.Simulated() {
		if err := r.withDeviceLock(r.checker.RunLast); err != nil {
			return err
		}
		if err := r.checker.OnHost(); err != nil {
			return err
		}
	}
	defer r.phases.During("saving the reference's outputs")()
	if err := r.writeAnswers(); err != nil {
		job.Refuse("cannot keep the reference's outputs in %s, which TMPDIR can move: %v", os.TempDir(), err)
	}
	return nil
}

func (r *round) writeAnswers() error {
	file, err := os.OpenFile(r.Answers.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	r.Answers.Buffers = map[string]protocol.Extent{}
	for _, b := range r.job.Buffers {
		if b.Answer != nil && err == nil {
			_, err = file.WriteAt(b.Answer, r.Answers.End)
			r.Answers.Buffers[b.Name] = protocol.Extent{Offset: r.Answers.End, Bytes: len(b.Answer)}
			r.Answers.End += int64(len(b.Answer))
		}
	}
	return cmp.Or(err, file.Close())
}

// answer returns what the reference left in a buffer.
func (r *round) answer(b *job.Buffer) []byte {
	extent := r.Answers.Buffers[b.Name]
	if extent.Bytes != b.Size() {
		job.Fault("%s has %d bytes, and the reference gave %d", b.Name, b.Size(), extent.Bytes)
	}
	answer := make([]byte, extent.Bytes)
	file, err := os.Open(r.Answers.Path)
	if err == nil {
		defer file.Close()
		_, err = file.ReadAt(answer, extent.Offset)
	}
	if err != nil {
		job.Fault("reading the reference's outputs: %v", err)
	}
	return answer
}
