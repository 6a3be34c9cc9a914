package compare

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/bench/snapshot"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
)

// A replay runs a baseline's own kernels beside today's, so that the machine's drift cancels. A pair
// without a baseline task is judged by its stored times.
type replay struct {
	measure.Sides
	base *record.Result
	// cases are those that have a time in the baseline and a task today.
	cases []*replayedCase
}

type replayedCase struct {
	*measure.TaskPair
	stored *record.Case
	// whyNot says why the pair has no baseline task.
	whyNot string
	// unchanged marks a pair whose sides would run the same code, so that a replay could show nothing. It is
	// a guess until today's first round has shown the launches.
	unchanged bool
	// old runs the baseline's kernels, and becomes the pair's baseline task unless the case is unchanged.
	old *measure.Task
}

// newReplay pairs today's tasks with the baseline's cases, none of which is run yet.
func newReplay(base *record.Result, today *measure.Run) *replay {
	r := &replay{Sides: measure.Sides{Match: compare.ByID}, base: base}
	pairOf := map[*record.Case]*measure.TaskPair{}
	for _, task := range today.Tasks {
		pairOf[task.Record] = &measure.TaskPair{New: task}
		r.Pairs = append(r.Pairs, pairOf[task.Record])
	}
	for _, row := range r.Match(base.Cases, today.Records()) {
		if row.Base != nil && row.New != nil && row.Base.KernelNS > 0 {
			r.cases = append(r.cases, &replayedCase{TaskPair: pairOf[row.New], stored: row.Base})
		}
	}
	return r
}

// restore gives each case a task for the baseline's kernels, or the reason why it has none. The kernels
// come from the file at path.
func (r *replay) restore(ctx context.Context, w *workflow.Workflow, now *record.Result, path string) error {
	obstacle := record.RuntimeChange(r.base, now)
	if options := r.base.Settings.BuildOpts; options != now.Settings.BuildOpts {
		if err := workflow.CheckRecordedOptions(options); err != nil {
			obstacle = err.Error()
		}
	}
	var kept *snapshot.Snapshot
	if obstacle == "" {
		var err error
		if kept, err = snapshot.Open(ctx, path); err != nil {
			return fmt.Errorf("%s: cannot unpack the baseline's kernels (--stored does not need them): %w", path, err)
		}
	} else {
		w.Say("the baseline cannot be run again, so its stored times are used: %s", obstacle)
	}
	var plans []plan.Case
	var restored []*replayedCase
	for _, c := range r.cases {
		if c.whyNot = obstacle; obstacle != "" {
			continue
		}
		old, err := kept.Restore(c.New.Plan, c.stored)
		if errors.Is(err, snapshot.ErrNotHeld) && r.hasSameSource(c) {
			old, err = r.withStoredDefines(c), nil
		}
		if err != nil {
			c.whyNot = err.Error()
		} else {
			plans, restored = append(plans, old), append(restored, c)
		}
	}
	settings := now.Settings
	settings.BuildOpts = r.base.Settings.BuildOpts
	run := w.Host.NewRun(now.Device, settings, plans)
	run.Purpose = measure.ForReplay
	for i, task := range run.Tasks {
		restored[i].old = task
	}
	alike := compare.SameSetUp(r.base, now) && maps.Equal(r.base.Settings.Defines, now.Settings.Defines) &&
		r.base.Settings.Tuned == now.Settings.Tuned
	for _, c := range r.cases {
		sameSource := c.stored.SourceSHA256 == c.New.Plan.SourceSHA256
		if c.unchanged = alike && sameSource && compare.EnoughStoredRounds(c.stored); !c.unchanged {
			c.Base = c.old
		}
	}
	return nil
}

// hasSameSource reports whether today's kernels can stand for the baseline's. A result with kernels inside
// is from before they were kept apart, and is judged by its stored times.
func (r *replay) hasSameSource(c *replayedCase) bool {
	return len(r.base.Kernels) == 0 && c.stored.LaunchesSHA256 != "" && c.stored.SourceSHA256 == c.New.Plan.SourceSHA256
}

// withStoredDefines returns today's case with the values that its defines had in the baseline. The
// first round shows whether the host driver then declares the same launches.
func (r *replay) withStoredDefines(c *replayedCase) plan.Case {
	old, given := c.New.Plan, r.base.Settings.Defines
	old.Defines, old.Pinned, old.Warnings, old.WarningCodes = record.Values{}, given.Names(), nil, nil
	today := manifest.ExpandDefines(c.New.Plan.Defines, c.New.Plan.Params)
	for name := range today.With(given) {
		value, had := c.stored.Defines[name]
		if had && (value == today[name] || workflow.CheckRecordedDefines(record.Values{name: value}, nil) == nil) {
			old.Defines[name] = value
		}
	}
	return old
}

// measure gives today's tasks their rounds, each in turn with its replay. The first round shows which
// replays are still of the stored case, and only those go on.
func (r *replay) measure(rounds measure.Rounds, count int, file *workflow.ResultFile) error {
	if file.Replay == nil {
		return rounds(r.InTurn(), count)
	}
	if err := rounds(r.InTurn(), 1); err != nil {
		return err
	}
	if late := r.correctGuesses(file.Result()); len(late) > 0 {
		if err := rounds(late, 1); err != nil {
			return err
		}
	}
	for _, c := range r.cases {
		if c.Base == nil {
			continue
		}
		if c.whyNot = compare.ReplayMismatch(c.stored, c.Base.Record); c.whyNot == "" && c.New.Record.Status != record.Pass {
			c.whyNot = "today's kernel does not pass"
		}
		if c.whyNot != "" {
			c.Base = nil
		}
	}
	r.LockStep()
	// Closing the file reports a write that fails.
	_ = file.Save()
	return rounds(r.InTurn(), count)
}

// correctGuesses settles which cases are unchanged, and returns the replays that turn out to be needed.
func (r *replay) correctGuesses(now *record.Result) (late []*measure.Task) {
	sameSetUp := compare.SameSetUp(r.base, now)
	for _, c := range r.cases {
		guessed := c.unchanged
		c.unchanged = sameSetUp && compare.SameCode(c.stored, c.New.Record) && compare.EnoughStoredRounds(c.stored)
		switch {
		case c.unchanged:
			c.Base = nil
		case guessed && c.old != nil:
			c.Base, late = c.old, append(late, c.old)
		}
	}
	return late
}

// record returns what a result keeps of the replay.
func (r *replay) record() *record.Replay {
	kept := &record.Replay{BaselineStarted: r.base.Started, Cases: []record.ReplayedCase{}}
	for _, c := range r.cases {
		if c.unchanged {
			continue
		}
		replayed := record.ReplayedCase{ID: c.stored.ID, WhyNot: c.whyNot}
		if c.Base != nil && c.Base.Record.Status != "" {
			replayed.Case = c.Base.Record
		}
		kept.Cases = append(kept.Cases, replayed)
	}
	return kept
}
