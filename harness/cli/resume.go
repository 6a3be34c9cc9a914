package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/run/runner"

	"github.com/spf13/pflag"
)

// resumeFlags may go with --resume, since they do not change what is measured.
var resumeFlags = []string{"resume", "output", "json", "strict", "stages", "save", "device", "timeout", "mirror", "offline"}

// prepareResuming plans the rest of the run whose result is at path.
func (a *app) prepareResuming(ctx context.Context, path string, o *options, flags *pflag.FlagSet) (*runner.Run, error) {
	var err error
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(resumeFlags, flag.Name) {
			err = fmt.Errorf("--resume takes the cases and the settings from its file: leave out --%s", flag.Name)
		}
	})
	if len(o.selection.Names) > 0 {
		err = fmt.Errorf("--resume takes the cases from its file: leave out %s", o.selection.Names[0])
	}
	if err != nil {
		return nil, err
	}
	was, err := record.Read(path)
	if err != nil {
		return nil, err
	}
	o.inherit(was.Settings, flags)
	run, err := a.planAgain(ctx, was, o)
	if err == nil {
		err = run.Resume(ctx, was)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot resume %s: %w", path, err)
	}
	return run, nil
}

// planAgain plans every case of a result, those that had no round yet included.
func (a *app) planAgain(ctx context.Context, was *record.Result, o *options) (*runner.Run, error) {
	wanted := was.Cases
	if was.Unfinished {
		wanted = nil
		for _, planned := range was.Plan {
			wanted = append(wanted, planned.Case())
		}
	}
	if len(wanted) == 0 {
		return nil, errors.New(`it lists no planned case; an interrupted "suite check" has to start again`)
	}
	library, device, err := a.survey(ctx, o)
	if err != nil {
		return nil, err
	}
	cases := make([]plan.Case, len(wanted))
	for i, c := range wanted {
		if cases[i], err = plan.Again(library, device, c, o.settings.Defines); err != nil {
			return nil, err
		}
	}
	return a.newRun(ctx, o, device, cases)
}
