package measure

import (
	"context"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

// An assignment is one round of a task, as a worker gets it.
type assignment struct {
	task   *Task
	worker Worker
	round  protocol.Round
	// sampling is nil for a check.
	sampling *protocol.Sampling
}

// carryOut gives the round to the seat's worker, or to a new one if that does not suit. It also returns the rounds
// that came before it in the same process.
func (a assignment) carryOut(ctx context.Context, at *seat) (got Outcome[protocol.Report], after []assignment) {
	if !at.suits(a) {
		at.vacate()
	}
	var op protocol.Operation[protocol.Report] = protocol.Check{Round: a.round}
	if a.sampling != nil {
		op = protocol.Measure{Round: a.round, Sampling: *a.sampling}
		a.worker.Limit, a.worker.keepsAwake = a.worker.Limit+a.sampling.Patience, a.sampling.KeepAwake
	}
	after = at.past
	got = superviseRound(ctx, at, a.worker, op)
	if at.process == nil {
		return got, after
	}
	if got.Status == record.Pass {
		at.past = append(at.past, a)
	}
	return got, nil
}

// A placement says where a round takes place.
type placement struct {
	seat *seat
	link link
	// companions counts the rounds that go at the same time.
	companions int
	// stays is set if the worker should wait for another case.
	stays bool
}

// An attempt is a round that is not in its task's record yet.
type attempt struct {
	assignment
	got Outcome[protocol.Report]
	// after holds the earlier rounds of the same process, if the process ended with this round.
	after  []assignment
	took   time.Duration
	paused bool
}

// Round measures one more round, in a worker of its own. A case that fails is no error: the error is for bad
// input, an interruption, or a worker that cannot be started.
func (t *Task) Round(ctx context.Context) error { return t.roundAlone(ctx, new(Crew)) }

func (t *Task) roundAlone(ctx context.Context, crew *Crew) error {
	crew.Dismiss()
	tried, err := t.try(ctx, placement{seat: new(seat)})
	if tried == nil {
		return err
	}
	return t.conclude(ctx, tried, crew)
}

// try returns nil if the case cannot run.
func (t *Task) try(ctx context.Context, place placement) (*attempt, error) {
	defer place.link.tell(protocol.Leaving)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if ready, err := t.ready(ctx, place.seat); !ready {
		return nil, err
	}
	a := &attempt{assignment: assignment{task: t, worker: t.Worker(), round: t.nextRound()}}
	a.worker.defaults = steadyMalloc(t.run.header.Device)
	// Oclgrind reports on stderr, and counts its reports for the whole process.
	a.worker.link, a.worker.stays = place.link, place.stays && !t.run.header.Device.Simulated()
	if t.run.Operation() == record.Measuring {
		a.sampling = new(t.sampling(place.link.role))
		a.sampling.Companions = place.companions
	}
	start, paused := signals.Now(), signals.WatchForPause()
	t.NoteSharing()
	a.got, a.after = a.carryOut(ctx, place.seat)
	t.NoteSharing()
	a.took, a.paused = signals.Since(start), paused()
	return a, nil
}

// conclude puts an attempt into the record, or takes the round again. No other round may be under way.
func (t *Task) conclude(ctx context.Context, a *attempt, crew *Crew) error {
	if a.excused(ctx, crew) {
		return t.roundAlone(ctx, crew)
	}
	got := a.got
	if got.Status == record.Pass && a.sampling != nil && t.retakes(a.paused) {
		// Partners must start together, so they wait for their next turn.
		if a.sampling.Role != protocol.Alone {
			return nil
		}
		return t.roundAlone(ctx, crew)
	}
	found := got.Reply.Case
	t.lastTook, t.deviceBytes = a.took-t.run.host.noise.spend(found.Rounds), got.Reply.DeviceBytes
	for _, round := range found.Rounds {
		// The next round will have no second input.
		t.lastTook -= time.Duration(round.PhasesNS[protocol.SecondInputPhase])
	}
	if t.run.timeouts.Add(1); got.Ending != TimedOut {
		t.run.timeouts.Store(0)
	}
	switch {
	case got.Err != nil:
		return t.blame(got.Err)
	case got.Ending != Replied:
		t.Record.Check.NoteSecondInputs(got.SecondInputs)
		t.end(got.Status, got.Message)
	case t.inherited && t.inputDiffers(found.InputSHA256):
		return t.errInputChanged()
	case got.Status == record.BuildError && t.FallBack(got.Message):
		return t.roundAlone(ctx, crew)
	default:
		found.Check.NoteSecondInputs(got.SecondInputs)
		t.absorb(got.Verdict, found)
		t.rightOutputs = got.Reply.RightOutputs
	}
	t.Record.Findings = got.Findings
	t.notePrinted(got.Printed)
	t.NoteTelemetry(got.Reply.Telemetry)
	if t.Fit = got.Reply.Fit; got.CutShort != "" && t.Record.Status == record.Pass {
		t.Record.Warn(record.Teardown,
			"the driver "+got.CutShort+" while releasing the device, after a round that was complete")
	}
	return t.findUninitialised(ctx)
}
