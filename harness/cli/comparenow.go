package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/run/runner"

	"github.com/spf13/pflag"
)

// inherit takes a baseline's settings, except for those that flags gave or that the baseline lacks.
func (o *options) inherit(was record.Settings, flags *pflag.FlagSet) {
	given := o.settings
	o.settings = was
	s := &o.settings
	s.Pairing = ""
	if flags.Changed("rounds") || was.Rounds == 0 {
		s.Rounds = given.Rounds
	}
	if flags.Changed("timeout") || was.Timeout == 0 {
		s.Timeout = given.Timeout
	}
	if flags.Changed("patience") {
		s.Patience = given.Patience
	}
	if flags.Changed("cache") || was.Cache == "" {
		s.Cache = given.Cache
	}
	if flags.Changed("device") {
		s.Device = given.Device
	}
	if flags.Changed("build-options") {
		s.BuildOpts = given.BuildOpts
	}
	if flags.Changed("tuned") {
		s.Tuned = given.Tuned
	}
	if flags.Changed("benchmarks") {
		s.Benchmarks = given.Benchmarks
	}
}

// compareNow measures a baseline's cases, and compares them with it.
func (a *app) compareNow(ctx context.Context, base *record.Result, baseFile string, o *options, j *judging) error {
	if sameFile(o.output, baseFile) {
		return fmt.Errorf("-o would overwrite the baseline %s", baseFile)
	}
	if len(o.settings.Env) > 0 {
		a.say("as in the baseline, the workers get %s", strings.Join(o.settings.Env, " "))
	}
	run, err := a.prepareAgain(ctx, base, o)
	if err != nil {
		return err
	}
	run.Recall(base)
	bound, err := j.roundsBound(o.settings.Rounds)
	if err != nil {
		return err
	}
	file, err := newResultFile(run, o.output, true)
	if err != nil {
		return err
	}
	var c *compare.Comparison
	if err = a.measure(ctx, run.Tasks, o.settings.Rounds, file); err == nil {
		c, err = compare.Settle(base, run.Result(), float64(*j.threshold), bound, a.measurer(ctx, file))
	}
	unsaved := a.closeResultFile(file)
	if err != nil {
		return errors.Join(err, unsaved)
	}
	return cmp.Or(unsaved, a.conclude(c, baseFile, file.path, o))
}

// prepareAgain plans a baseline's cases anew. Those that no longer exist are left out, to be missing.
func (a *app) prepareAgain(ctx context.Context, base *record.Result, o *options) (*runner.Run, error) {
	library, device, err := a.survey(ctx, o)
	if err != nil {
		return nil, err
	}
	var cases []plan.Case
	planned := map[string]bool{}
	for _, was := range base.Cases {
		again := *was
		// A folder under --benchmarks is found by its name, so that another such folder can replace it.
		if b, err := library.Find(was.Benchmark); err == nil && b.Dir != "" {
			again.BenchmarkPath = ""
		}
		c, err := plan.Again(library, device, &again, o.settings.Defines)
		if err != nil {
			a.say("cannot measure %s: %v", was.ID, err)
		} else if !planned[c.ID] {
			planned[c.ID] = true
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil, errors.New("nothing could be compared: the baseline has no case that can be measured")
	}
	return a.newRun(ctx, o, device, cases)
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
