package worker

import (
	"cmp"
	"os"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/protocol"
	"clsuite/internal/advice"
)

// reference runs a reference variant, and keeps the outputs of its first execution on each input.
func (w *worker) reference(op protocol.Reference) (protocol.Answers, error) {
	answers := protocol.Answers{Path: op.Path, End: op.Offset}
	declare := func() error {
		j := w.newJob()
		j.IsReference = true
		return w.declareInto(j)
	}
	err := w.onDevice(declare, func() error {
		_, err := w.runFirst()
		if err == nil && !w.Device.Simulated() {
			err = w.runLast(w.checker.RunOpposite)
		}
		if err != nil {
			return err
		}
		answers.Timed = w.writeAnswers(&answers)
		w.inputCost.Add(w.checker.Took.Nanoseconds())
		if !op.SecondInput || w.withoutSecondInput() != "" {
			return nil
		}
		if err = w.checkSecondInput(1, w.checker.RunAgain); err == nil {
			answers.Second = w.writeAnswers(&answers)
		}
		return err
	})
	return answers, err
}

// writeAnswers appends the outputs for the present input to the file, and returns where they lie.
func (w *worker) writeAnswers(to *protocol.Answers) map[string]protocol.Extent {
	defer w.phases.During("saving the reference's outputs")()
	extents := map[string]protocol.Extent{}
	file, err := os.OpenFile(to.Path, os.O_WRONLY, 0)
	for _, b := range w.job.Buffers {
		if b.Answer != nil && err == nil {
			_, err = file.WriteAt(b.Answer, to.End)
			extents[b.Name] = protocol.Extent{Offset: to.End, Bytes: len(b.Answer)}
			to.End += int64(len(b.Answer))
		}
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		job.Refuse("cannot keep the reference's outputs in %s, which %s can move: %v", os.TempDir(), advice.Here.TempVariable, err)
	}
	return extents
}

// answers locates the reference's outputs for the present input.
func (w *worker) answers() map[string]protocol.Extent {
	switch {
	case w.job.IsReference:
		return nil
	case w.job.Draw.Second:
		return w.Answers.Second
	}
	return w.Answers.Timed
}

// answer returns what the reference left in a buffer.
func (w *worker) answer(b *job.Buffer) []byte {
	extent := w.answers()[b.Name]
	if extent.Bytes != b.Size() {
		job.Fault("%s has %d bytes, and the reference gave %d", b.Name, b.Size(), extent.Bytes)
	}
	answer := make([]byte, extent.Bytes)
	file, err := os.Open(w.Answers.Path)
	if err == nil {
		defer file.Close()
		_, err = file.ReadAt(answer, extent.Offset)
	}
	if err != nil {
		job.Fault("reading the reference's outputs: %v", err)
	}
	return answer
}
