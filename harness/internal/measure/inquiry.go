package measure

import (
	"context"
	"fmt"
	"strings"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

// proofs is how often a case must pass alone, and fail after the suspected cases, before those are blamed. A random
// fault of the case itself does that with a probability of at most 4^-proofs.
const proofs = 4

// A round has hung if it takes this many times as long as it did before, and some slack. The slack is longer
// where the case may never have had a round.
const (
	slowdown               = 10
	slack, firstRoundSlack = 5 * time.Second, 30 * time.Second
)

// excused reports whether a failure is due to the earlier cases of its process, so that the round should be taken
// again. It is not enough that the case passes a second try, since a rare race would do that too.
func (a *attempt) excused(ctx context.Context, crew *Crew) bool {
	switch got := a.got; {
	case len(a.after) == 0, got.Status == record.Pass, got.Ending == Interrupted:
		return false
	// The user killed the worker, or the machine ran out of memory. Neither should have to happen twice.
	case got.killed:
		return false
	// These outcomes say nothing about the kernels, and a new worker may have more free memory.
	case got.Status == record.Skipped, got.Ending == Refused:
		return true
	// Tuning candidates often hang, and the search has no time to wait for each one twice.
	case got.Ending == TimedOut && a.task.run.Purpose == ForTrial && a.sampling != nil:
		return false
	}
	q := &inquiry{failed: a.repeated(), suspects: a.after}
	if a.got.Ending == TimedOut {
		// A kernel that hangs should not cost the whole of a long --timeout twice.
		q.failed.worker.Limit = min(q.failed.worker.Limit, slowdown*a.task.lastTook+firstRoundSlack)
	}
	if !q.passesAlone(ctx) {
		return false
	}
	if !q.blamesSuspects(ctx) {
		a.got.Message += "\n(it passed another try, and no earlier case of its worker could be shown to cause this)"
		return false
	}
	crew.apart = true
	q.warn(a.got.Verdict)
	return true
}

// repeated returns the round without a partner, a wait or a folder to save to.
func (a assignment) repeated() assignment {
	a.worker.link, a.worker.Limit, a.round.SaveTo = link{}, a.worker.Settings.Timeout, ""
	if a.sampling != nil {
		a.sampling = &protocol.Sampling{Method: a.sampling.Method, KeepAwake: a.sampling.KeepAwake}
	}
	return a
}

// An inquiry repeats a failed round, with and without the rounds that came before it in its process.
type inquiry struct {
	failed   assignment
	suspects []assignment
	// tookAlone is the longest that the round has needed to pass.
	tookAlone time.Duration
}

func (q *inquiry) blamesSuspects(ctx context.Context) bool {
	if !q.failsAfter(ctx, q.suspects) {
		return false
	}
	q.narrow(ctx)
	for range proofs - 1 {
		if !q.passesAlone(ctx) || !q.failsAfter(ctx, q.suspects) {
			return false
		}
	}
	return true
}

// narrow bisects the suspected cases for as long as one half is enough to cause the failure.
func (q *inquiry) narrow(ctx context.Context) {
	for len(q.suspects) > 1 {
		switch half := len(q.suspects) / 2; {
		case q.failsAfter(ctx, q.suspects[half:]):
			q.suspects = q.suspects[half:]
		case q.failsAfter(ctx, q.suspects[:half]):
			q.suspects = q.suspects[:half]
		default:
			return
		}
	}
}

func (q *inquiry) passesAlone(ctx context.Context) bool {
	began := signals.Now()
	status := q.failed.rerun(ctx, new(seat), false).Status
	q.tookAlone = max(q.tookAlone, signals.Since(began))
	return status == record.Pass
}

func (q *inquiry) failsAfter(ctx context.Context, earlier []assignment) bool {
	var at seat
	defer at.vacate()
	for _, a := range earlier {
		got := a.repeated().rerun(ctx, &at, true)
		if got.Err == nil && got.Status.Failed() && a.task.Record.Status == record.Pass {
			// Any failure counts against its case, even in a round that only served the inquiry.
			a.task.end(got.Status, "when run again: "+got.Message)
		}
		if at.process == nil {
			return false
		}
	}
	last := q.failed
	last.worker.Limit = min(last.worker.Limit, slowdown*q.tookAlone+slack)
	got := last.rerun(ctx, &at, false)
	return got.Err == nil && got.Status.Failed()
}

// After an interruption, rerun reports neither a pass nor a failure, so the original failure stands.
func (a assignment) rerun(ctx context.Context, at *seat, stays bool) Outcome[protocol.Report] {
	a.worker.stays = stays
	got, _ := a.carryOut(ctx, at)
	return got
}

// warn warns both the failed case and the suspects. A suspect may write outside its buffers, the failed case may read
// outside its own, or the OpenCL driver may be at fault.
func (q *inquiry) warn(failure protocol.Verdict) {
	tasks, ids := []*Task{q.failed.task}, []string{}
	for _, a := range q.suspects {
		tasks, ids = append(tasks, a.task), append(ids, a.task.Plan.ID)
	}
	text := fmt.Sprintf("%s passes alone, and fails after %s in one process (%s: %s), so later rounds had "+
		"a process each", q.failed.task.Plan.ID, strings.Join(ids, ", "), failure.Status, record.FirstLine(failure.Message))
	for _, task := range tasks {
		task.Record.Warn(record.Interference, text)
	}
}
