package worker

import (
	"cmp"

	"clsuite/harness/internal/bench/job"
)

// mapHostBuffers readies the host's ends of transfers. They are mapped only during an execution,
// so that at other times they are filled, poisoned and checked like any buffer.
func (e *execution) mapHostBuffers() error {
	e.mapped = map[*job.Buffer][]byte{}
	for _, b := range e.job.Buffers {
		if !b.OnHost {
			continue
		}
		memory, err := e.queues[0].Map(e.memory[b].whole, b.Size()+2*e.job.GuardBytes, b.Written)
		if err != nil {
			return err
		}
		e.mapped[b] = memory
	}
	return nil
}

func (e *execution) unmapHostBuffers() error {
	for b, memory := range e.mapped {
		if err := e.queues[0].Unmap(e.memory[b].whole, memory); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) transfer(step job.Step) error {
	to, from, queue := step.Transfer.To, step.Transfer.From, e.queues[step.Queue]
	// Only queue 0 is ordered behind the preparations and the gate.
	if step.Queue != 0 && e.gate != nil && !e.started[step.Queue] {
		if err := e.gate.Wait(); err != nil {
			return err
		}
	}
	body := func(b *job.Buffer) []byte { return e.mapped[b][e.job.GuardBytes:][:b.Size()] }
	if to.OnHost {
		return queue.Read(e.memory[from].body, 0, body(to), e.mark(cmp.Or(step.Stage, "download")))
	}
	return queue.Write(e.memory[to].body, 0, body(from), e.mark(cmp.Or(step.Stage, "upload")))
}
