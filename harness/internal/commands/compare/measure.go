package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/bench/snapshot"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
)

// measureAgainst measures a baseline's cases, and compares them with it. Those of a check are checked again.
func (j *judge) measureAgainst(ctx context.Context, base *record.Result, baseFile string) error {
	base, err := base.AtHome()
	if err == nil {
		err = j.inherit(base)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", baseFile, err)
	}
	r, err := j.request(j.options, nil)
	if err != nil {
		return err
	}
	by, err := j.criterion()
	switch {
	case err != nil:
		return err
	case base.IsBurn():
		return fmt.Errorf(`%s is a burn, which is no baseline: "suite fleet report" holds burns against each other`, baseFile)
	}
	to := workflow.Destination{Path: cmp.Or(r.Output, workflow.NewResultPath()), Inputs: []string{baseFile}}
	if err := to.Check(); err != nil {
		return err
	}
	r.Settings.NoSamples, by.StopWhenClose = base.StatusesOnly(), !j.options.Strict && !j.bisect
	run, err := j.prepareAgain(ctx, base, r)
	if err != nil {
		return err
	}
	run.Recall(base)
	file, err := j.NewResultFile(run, to)
	if err != nil {
		return err
	}
	replay := newReplay(base, run)
	// A GPU's times hold from day to day, and those with another cache mode are not compared at all.
	onHost := by.Metric == record.CompileTime || run.Result().Device.OnHostCores()
	if !j.stored && !base.StatusesOnly() && onHost && base.Settings.Cache == r.Settings.Cache {
		if err := replay.restore(ctx, j.Workflow, run.Result(), snapshot.PathFor(baseFile)); err != nil {
			return err
		}
		file.Replay = replay.record
	}
	m := j.NewMeasurement(r.Settings.Operation(), by.MostRounds(), file)
	err = replay.measure(m.Rounds(ctx), r.Settings.Rounds, file)
	return j.settle(ctx, err, replay.Sides, by, m, baseline{base, baseFile}, file)
}

// inherit takes the baseline's settings.
func (j *judge) inherit(base *record.Result) (err error) {
	added := base.Settings.AddedVariables()
	if err = j.options.Inherit(base.Settings); err != nil || len(added) == 0 {
		return err
	}
	if base.Device.Simulated() && base.StatusesOnly() {
		// That was "check --sanitize", whose variables are this machine's own to choose.
		j.options.Settings.Env, err = measure.SanitizerEnv()
		return err
	}
	maps.DeleteFunc(added, func(name, _ string) bool { return os.Getenv(name) != "" })
	if len(added) > 0 {
		j.Say("warning: the baseline was measured with %s set, and variables are not taken from a result: set them yourself",
			strings.Join(slices.Sorted(maps.Keys(added)), ", "))
	}
	return nil
}

// prepareAgain plans a baseline's cases anew. Those that no longer exist are left out, to be missing.
func (j *judge) prepareAgain(ctx context.Context, base *record.Result, r *workflow.Request) (*measure.Run, error) {
	t, err := j.OneTarget(ctx, r, "")
	if err != nil {
		return nil, err
	}
	var cases []plan.Case
	planned := map[string]bool{}
	for _, was := range base.Cases {
		c, err := t.Again(was)
		if err != nil {
			j.Say("cannot measure %s: %v", was.ID, err)
		} else if !planned[c.ID] {
			// A check makes up sizes, which the manifest may not allow.
			planned[c.ID], c.Trial = true, base.StatusesOnly() && was.Status == record.Skipped
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("nothing could be compared: the baseline has no case that can be measured")
	}
	// An inherited define may be meant for a case that --case leaves out.
	given := r.Settings.Defines.With()
	maps.DeleteFunc(given, func(name string, _ any) bool { return base.Settings.Defines[name] != nil })
	j.WarnOfIdleDefines(given, cases)
	return j.NewRun(ctx, t, cases)
}
