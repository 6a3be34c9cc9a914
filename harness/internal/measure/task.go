package measure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/outliers"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
)

// A Task is one case of a run, and what its rounds have found.
type Task struct {
	Plan   plan.Case
	Record *record.Case
	// Shared is set once another process has used the device during a timed round.
	Shared bool
	// MayFallBack lets the portable variant take the place of one that cannot be built.
	MayFallBack bool
	// Fit holds the limits that the case's workers have had to lower.
	Fit protocol.Fit
	// Burned is set once the case has had its whole share of a burn.
	Burned bool

	run     *Run
	partner *Task
	answers protocol.Answers
	// rightOutputs lets later rounds recognise the right answer.
	rightOutputs []uint64
	// failingPiece is the smallest piece of a failed case that fails alone, if there is one.
	failingPiece *Task
	// lastTook and deviceBytes are what the latest round needed.
	lastTook    time.Duration
	deviceBytes int
	// inherited is set while all the rounds are an earlier process's, whose input may have differed.
	inherited bool
	// retaken counts the measurements in a row that a pause has spoilt.
	retaken int
}

// Wants reports whether the case is still passing and has fewer rounds than these.
func (t *Task) Wants(rounds int) bool {
	return t.Record.Status == "" || t.Record.Status == record.Pass && len(t.Record.Rounds) < rounds
}

func (t *Task) finished() bool {
	if t.run.Operation() == record.Burning {
		return t.Burned
	}
	return !t.Wants(t.run.header.Settings.Rounds)
}

// retakes reports whether to measure again, because the times may include a pause. It gives up where pauses
// never stop, as under a scheduler that suspends jobs in turn.
func (t *Task) retakes(paused bool) bool {
	const mostInARow = 3
	if t.retaken++; !paused || t.retaken > mostInARow {
		t.retaken = 0
	}
	return t.retaken > 0
}

// Ready gets what the case needs before its worker starts. If the case cannot run, it ends the task.
func (t *Task) Ready(ctx context.Context) (bool, error) { return t.ready(ctx, new(seat)) }

// ready vacates the seat if it needs a worker.
func (t *Task) ready(ctx context.Context, at *seat) (bool, error) {
	switch {
	case t.Plan.Lacking != "":
		t.end(record.Skipped, lacking(t.Plan).Message)
	case t.Plan.DriverFailure != "":
		t.end(record.BuildError, t.Plan.DriverFailure)
	case t.run.MostTimeouts > 0 && int(t.run.timeouts.Load()) >= t.run.MostTimeouts:
		t.end(record.Error, fmt.Sprintf("not run: the device seems to hang, after %d timeouts in a row",
			t.run.MostTimeouts))
	case t.Plan.Of != nil && t.Plan.Of.Reference != "":
		return t.awaitReference(ctx, at)
	default:
		return true, nil
	}
	return false, nil
}

func lacking(c plan.Case) protocol.Verdict {
	return protocol.Verdict{Status: record.Skipped, Message: "the device lacks " + c.Lacking}
}

// blame names the case in an error that ends the run.
func (t *Task) blame(err error) error { return caseError{t.Plan.ID, err} }

// A caseError keeps the cause apart from the case's id, which the case's own message does not repeat.
type caseError struct {
	id    string
	cause error
}

func (e caseError) Error() string { return e.id + ": " + e.cause.Error() }
func (e caseError) Unwrap() error { return e.cause }

// NoteTelemetry adds a worker's span to the run's, and warns of what the card did in it.
func (t *Task) NoteTelemetry(span *record.Telemetry) {
	t.run.telemetry.Lock()
	defer t.run.telemetry.Unlock()
	// A card without telemetry still has a rating for its arithmetic.
	defer t.noteRating()
	if span == nil {
		return
	}
	if earlier := t.run.header.Telemetry; earlier != nil {
		// An error that was counted between two workers must be someone's warning too.
		span.Before = earlier.After
	}
	t.run.header.Telemetry = t.run.header.Telemetry.Then(span)
	t.Record.ReplaceWarnings(health.Warnings(t.Record, span), record.Throttled)
}

// FallBack makes the task one of the portable variant, if it may, and keeps the compiler's failure.
// A failure of the user's own code or options is theirs to see, so other code never runs in its place.
func (t *Task) FallBack(failure string) bool {
	if !t.MayFallBack || len(t.Record.Rounds) > 0 || !t.Plan.IsShipped() || t.run.header.Settings.BuildOpts != "" {
		return false
	}
	portable, found := t.Plan.Portable(t.run.header.Device, t.run.header.Settings.Defines)
	if found {
		portable.FallBackFrom(t.Plan.Variant, failure)
		t.Plan, *t.Record = portable, unmeasured(portable)
	}
	return found
}

// absorb adds a round's findings to the record.
func (t *Task) absorb(verdict protocol.Verdict, found record.Case) {
	c := t.Record
	t.inherited = false
	if len(c.Rounds) == 0 {
		c.InputSHA256, c.LaunchesSHA256 = found.InputSHA256, found.LaunchesSHA256
		c.Params, c.Defines, c.Work, c.Program = found.Params, found.Defines, found.Work, found.Program
	}
	c.AdoptWarnings(&found)
	t.Note(found.Notes...)
	// A round that recognised its outputs by their checksum has not compared them, so the earlier figures are kept.
	found.Check.Elements = cmp.Or(found.Check.Elements, c.Check.Elements)
	found.Check.Tolerance = cmp.Or(found.Check.Tolerance, c.Check.Tolerance)
	found.Check.ExpectationSHA256 = cmp.Or(found.Check.ExpectationSHA256, c.Check.ExpectationSHA256)
	found.Check.MaxError = max(found.Check.MaxError, c.Check.MaxError)
	found.Check.MaxShare = max(found.Check.MaxShare, c.Check.MaxShare)
	found.Check.RMSShare = max(found.Check.RMSShare, c.Check.RMSShare)
	found.Check.ULP = c.Check.ULP.Worse(found.Check.ULP)
	found.Check.Executions += c.Check.Executions
	found.Check.HostChecks += c.Check.HostChecks
	found.Check.SecondInput = cmp.Or(found.Check.SecondInput, c.Check.SecondInput)
	found.Check.SecondInputs += c.Check.SecondInputs
	c.Check, c.RuledOut = found.Check, verdict.RuledOut
	if verdict.Status != record.Pass {
		t.end(verdict.Status, verdict.Message)
		return
	}
	if found.TimingMethod != c.TimingMethod {
		// Times by different methods are not comparable, so the earlier rounds are dropped. Later rounds keep this
		// method.
		c.Stages, c.Rounds = nil, []record.Round{}
	}
	if len(c.Stages) == 0 {
		c.Stages = found.Stages
	}
	c.Status, c.TimingMethod = record.Pass, found.TimingMethod
	c.Rounds = append(c.Rounds, found.Rounds...)
	c.Summarise()
	c.ReplaceWarnings(outliers.ChunkWarnings(c), record.SlowChunks)
}

// end closes a case that did not pass. The times of its earlier rounds go too.
func (t *Task) end(status record.Status, message string) {
	c := t.Record
	if passed := len(c.Rounds); passed > 0 {
		message += fmt.Sprintf("\n(in round %d, after the earlier ones had passed)", passed+1)
	}
	// The hints only help if the kernels were built or run, and checked.
	tried := status != record.Unchecked && t.Plan.DriverFailure == ""
	if status.Failed() && tried {
		message += t.Plan.Of.KindHint(t.Plan.Variant) + t.exportAdvice()
	}
	if status == record.BuildError && tried {
		message += t.Plan.Of.PlaceholderHint(t.Plan.Variant, t.Plan.Params)
	}
	c.Status, c.Message = status, message
	c.TimingMethod, c.Stages, c.Rounds = "", nil, []record.Round{}
	c.Summarise()
	c.Retract(record.SlowChunks)
}

// Note adds those of the notes that the case does not have yet.
func (t *Task) Note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(t.Record.Notes, note) {
			t.Record.Notes = append(t.Record.Notes, note)
		}
	}
}
