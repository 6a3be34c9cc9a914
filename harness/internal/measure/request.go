package measure

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/bench/reproducer"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
)

// worker describes a worker for any operation on a case.
func (r *Run) worker(c plan.Case) Worker {
	w := Worker{Settings: r.header.Settings, Limit: r.header.Settings.Timeout, Case: protocol.Case{
		ID: c.ID, Device: r.header.Device, DeviceKey: r.deviceKey(), Benchmark: c.Benchmark, Variant: c.Variant,
		Folder: c.Folder, Params: c.Params, Defines: c.Defines, Pinned: c.Pinned, Trial: c.Trial,
		Boundary: c.Boundary, Source: c.Source.Text, SPIRV: c.Source.SPIRV,
	}}
	// A burn's mix has no manifest.
	if b := c.Of; b != nil {
		w.Case.Kind, w.Case.Revision = b.Kind(c.Variant), b.Revision
		w.Case.BuildOptions = manifest.Expand(b.Variants[c.Variant].BuildOptions, c.Params)
		if b.IsDeclarative() {
			w.Case.Manifest, w.Case.Script = &b.Origin, b.ScriptOnDisk
		}
	}
	w.Env = slices.Clone(r.caches)
	// A case with another environment needs another process, so a real device's cases all get the same one.
	if simulatesImages(w.Case) || w.Case.Device.Simulated() && skipsUninitialised(c) {
		w.Env = append(w.Env, "OCLGRIND_UNINITIALIZED=0")
	}
	if r.Purpose == ForExport {
		w.Case.MostBytes = reproducer.MostBytes
	}
	return w
}

// Worker describes the task's next worker, which knows what the earlier ones found.
func (t *Task) Worker() Worker {
	w := t.run.worker(t.Plan)
	w.Program = t.Plan.Worker
	w.Case.Answers, w.Case.Fit, w.Case.ExecutionsBefore = t.answers, t.Fit, t.Record.Check.Executions
	w.Case.RightOutputs = t.rightOutputs
	return w
}

// triesSecondInputs is false where no time is published: for a baseline's old kernels, and in the search of "suite
// tune".
func (r *Run) triesSecondInputs() bool {
	return r.Operation() == record.Checking || r.Operation() == record.Measuring && r.Purpose == ForResult
}

func (t *Task) nextRound() protocol.Round {
	first := len(t.Record.Rounds) == 0
	round := protocol.Round{
		HashInput:       first && t.run.Purpose != ForTrial || t.inherited,
		DescribeProgram: first && t.run.Purpose != ForTrial && !t.Plan.Boundary,
		SecondInput:     t.run.triesSecondInputs() && t.Record.Check.SecondInput == "",
		SkipTeardown:    t.Record.HasWarning(record.Teardown),
	}
	if first && t.run.SaveTo != "" {
		round.SaveTo = filepath.Join(t.run.SaveTo, t.Plan.ID)
	}
	return round
}

// superviseRound is supervise for an operation that runs a case's kernels within --timeout. It leaves
// a verdict that can go into the result.
func superviseRound[R any](ctx context.Context, at *seat, w Worker, op protocol.Operation[R]) Outcome[R] {
	var inputs int
	w.Progress = func(message protocol.Message) time.Duration {
		if input, isNew := message.(protocol.NewInput); isNew {
			inputs = input.Number
			return w.Settings.Timeout
		}
		return 0
	}
	got := supervise(ctx, at, w, op)
	if got.Ending == TimedOut {
		got.Message = got.Late(fmt.Sprintf("a round did not end within %v (see --timeout)", w.Settings.Timeout))
	}
	if w.Case.Device.Simulated() {
		got.Verdict, got.Findings = withFindings(got.Verdict, got.Stderr, w.Case.Source)
	}
	if got.SecondInputs = inputs; inputs > 0 && got.Status != record.Pass {
		got.Message = fmt.Sprintf("on the second input (--seed %d): %s", w.Settings.Seed, got.Message)
	}
	return got
}
