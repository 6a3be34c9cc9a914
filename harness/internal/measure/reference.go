package measure

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/advice"
)

// references holds what reference variants have given on one device. Each runs once for a problem, in a
// worker of its own, however many variants, rounds and candidates are checked against it.
type references struct {
	mutex sync.Mutex
	known map[[sha256.Size]byte]*referenceOutcome
	file  *os.File
	// free is the place in the file for the next outputs.
	free protocol.Reference
}

type referenceOutcome struct {
	protocol.Verdict
	answers protocol.Answers
	// withSecondInput is set if the reference was asked for that input's outputs too.
	withSecondInput bool
	witness         witness
}

// open makes the file for the outputs. On Linux it has no name, and so cannot be left behind.
func (r *references) open() (err error) {
	if r.file, err = os.CreateTemp("", "clsuite-reference-"); err != nil {
		return fmt.Errorf("cannot keep the reference's outputs, which %s can move: %w", advice.Here.TempVariable, err)
	}
	r.known, r.free.Path = map[[sha256.Size]byte]*referenceOutcome{}, r.file.Name()
	// A /proc of an outer PID namespace knows this process by another number than getpid gives.
	if self, err := os.Readlink("/proc/self"); runtime.GOOS == "linux" && err == nil &&
		os.Remove(r.file.Name()) == nil {
		r.free.Path = fmt.Sprintf("/proc/%s/fd/%d", self, r.file.Fd())
	}
	return nil
}

// Close removes the references' outputs.
func (h *Host) Close() {
	for _, ofDevice := range h.references.Range {
		if r := ofDevice.(*references); r.file != nil && r.file.Close() == nil && r.free.Path == r.file.Name() {
			_ = os.Remove(r.free.Path)
		}
	}
}

// problemKey identifies what decides a reference's outputs on one device.
func problemKey(c plan.Case, settings record.Settings) ([sha256.Size]byte, error) {
	identity, err := json.Marshal([]any{
		c.Of.Origin, c.Variant, c.Source.SHA256, c.Params, c.Defines, c.Trial, settings.Env, settings.Seed,
	})
	return sha256.Sum256(identity), err
}

// hasRun reports whether a reference variant's outcome is there already.
func (r *references) hasRun(c plan.Case, run *Run) bool {
	key, _ := problemKey(c, run.header.Settings)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.known[key] != nil
}

// outcome runs a reference variant, unless that has run before. It ends the seat's worker, and uses a new one.
func (r *references) outcome(ctx context.Context, c plan.Case, run *Run, at *seat) (*referenceOutcome, error) {
	if c.Lacking != "" {
		return &referenceOutcome{Verdict: lacking(c)}, nil
	}
	key, err := problemKey(c, run.header.Settings)
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.file == nil {
		if err := r.open(); err != nil {
			return nil, err
		}
	}
	op := r.free
	op.SecondInput = run.triesSecondInputs()
	if known := r.known[key]; known != nil && (known.withSecondInput || !op.SecondInput) {
		return known, nil
	}
	at.vacate()
	got := superviseRound(ctx, new(seat), run.worker(c), op)
	if got.Err != nil {
		return nil, got.Err
	}
	r.free.Offset = max(r.free.Offset, got.Reply.End)
	r.known[key] = &referenceOutcome{Verdict: got.Verdict, answers: got.Reply, withSecondInput: op.SecondInput}
	return r.known[key], nil
}

// awaitReference gets the right answer from the manifest's reference variant. It ends the task if that fails.
func (t *Task) awaitReference(ctx context.Context, at *seat) (ok bool, err error) {
	c, device, err := t.Plan.Reference(t.run.header.Device)
	if err != nil {
		return false, t.blame(err)
	}
	// The user's build options are under test too, so the reference is built without them.
	run := t.run.like()
	run.header.Device, run.header.Settings.BuildOpts = device, ""
	elsewhere := device.Index != t.run.header.Device.Index
	// This may change, if the task falls back on another variant.
	isSelf := func() bool { return !elsewhere && t.Plan.RunsReferenceCode() }
	stored, _ := t.run.host.references.LoadOrStore(device.Index, new(references))
	ofDevice := stored.(*references)
	// A reproducer of a compile error needs the right answer too.
	if c.Lacking == "" && t.run.Purpose != ForExport && !ofDevice.hasRun(c, run) {
		if builds, err := t.builds(ctx, at); !builds {
			return false, err
		}
		if isSelf() && t.needsWitness() {
			if possible, err := t.witnessBuilds(ctx, run, at); !possible {
				return false, err
			}
		}
	}
	outcome, err := ofDevice.outcome(ctx, c, run, at)
	if err != nil {
		return false, cmp.Or(ctx.Err(), t.blame(fmt.Errorf("its reference, %s: %w", c.Variant, err)))
	}
	name := c.Variant
	if elsewhere {
		name += fmt.Sprintf(" on device %d, %s (%s)", device.Index, device.ProductName(), device.Platform)
	}
	status, message := outcome.Status, outcome.Message
	switch {
	case status == record.Pass:
		t.recordReference(c, device, name, isSelf())
		if t.answers = outcome.answers; isSelf() && t.needsWitness() {
			return t.awaitWitness(ctx, &outcome.witness, run, at)
		}
		return true, nil
	case outcome.RuledOut, c.Variant == t.Plan.Variant && !elsewhere:
	case status == record.Skipped:
		message = fmt.Sprintf("its reference, %s, is skipped: %s", name, message)
	default:
		// The reference failed and this variant has not run, so the status is error, and not wrong.
		status, message = record.Error, fmt.Sprintf("its reference, %s, gives no answer: %s: %s", name, status, message)
	}
	t.Record.RuledOut = outcome.RuledOut
	t.end(status, message)
	return false, nil
}

// builds ends the task if its program cannot be built, so that a compile error does not wait for a slow reference.
func (t *Task) builds(ctx context.Context, at *seat) (bool, error) {
	at.vacate()
	switch got := superviseRound(ctx, new(seat), t.Worker(), protocol.Build{}); {
	case got.Err != nil:
		return false, cmp.Or(ctx.Err(), t.blame(got.Err))
	case got.Status == record.Pass:
		return true, nil
	case got.Status == record.BuildError && t.FallBack(got.Message):
		return t.builds(ctx, at)
	case got.Ending == Replied:
		t.absorb(got.Verdict, got.Reply.Case)
	default:
		t.end(got.Status, got.Message)
	}
	return false, nil
}

// recordReference makes the result say what the case is checked against.
func (t *Task) recordReference(c plan.Case, device record.Device, name string, self bool) {
	buffers := slices.DeleteFunc(c.Of.BufferNames(),
		func(name string) bool { return !c.Of.Buffers[name].ExpectReference })
	t.Record.Reference = &record.Reference{
		Variant: c.Variant, SourceSHA256: c.Source.SHA256, Buffers: buffers, Self: self,
		Device: device.Name, Platform: device.Platform, DriverVersion: device.DriverVersion,
	}
	if !self {
		t.Note(fmt.Sprintf("%s: checked against the variant %s", strings.Join(buffers, ", "), name))
	}
}
