package export

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/export/reduce"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"
	"clsuite/internal/signals"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const defaultBudget = 30 * time.Minute

// leastTimeout keeps a slow build from passing for a hang, under the short --timeout that speeds up a search for one.
const leastTimeout = 30 * time.Second

// exportReduced also writes its folder after an interruption, with the best that was found until then.
func exportReduced(
	ctx context.Context, a *commands.App, o *flags.Options, r *workflow.Request, budget time.Duration, command string,
) error {
	reference, err := o.Reference(r.Settings)
	if err != nil {
		return err
	}
	reduction, err := newReduction(ctx, a, reference)
	if err != nil {
		return err
	}
	if reduction.Budget = budget; reference != nil && len(reference.Env) > 0 {
		// The device is one of another runtime, where a manifest's reference variant could not find it.
		r.Settings.ReferenceDevice = ""
	}
	reduction.HangWait, r.Settings.Timeout = r.Settings.Timeout, max(r.Settings.Timeout, leastTimeout)
	var report *reduce.Report
	release := func() {}
	defer func() { release() }()
	_, err = export(ctx, a, r, func(task *measure.Task, folder string) (err error) {
		release = signals.Hold()
		if report, err = reduceTask(ctx, reduction, task); err != nil {
			return fmt.Errorf("cannot reduce %s: %w", task.Plan.ID, err)
		}
		if err := report.Write(folder, command); err != nil {
			return cannotWrite(r.Output, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(a.Stdout, "Reduced %s.\n", report.Summary())
	if report.CutShort {
		a.Say("the search was cut short, so a smaller case may exist")
	}
	if report.HidesValues {
		a.Say("the report has %s for values of variables that may be private: fill in those that it needs", reduce.Hidden)
	}
	if report.Vanished {
		a.Say("the fault did not show in a last run, so it may be a matter of chance: do not file %s as it is", r.Output)
		return commands.ExitUnproven
	}
	a.Say(`the report is %s, and "make -C %s run" shows the fault`, filepath.Join(r.Output, "README.md"), shell.Path(r.Output))
	if report.Fault != nil {
		a.Say("the search could not go on: %v", report.Fault)
		return commands.ExitUnproven
	}
	return nil
}

// newReduction finds the tools and the reference, so that the lack of one shows before any kernel runs.
func newReduction(ctx context.Context, a *commands.App, reference *record.Settings) (r *reduce.Reduction, err error) {
	r = &reduce.Reduction{Stderr: a.Stderr, Say: a.Say}
	if r.CVise, err = reduce.FindCVise(); err != nil {
		return nil, err
	}
	if r.Oclgrind, err = measure.Sanitizer(ctx); err != nil || reference == nil {
		return r, err
	}
	r.Reference = &measure.Runtime{Env: reference.Env}
	listing, err := measure.Devices(ctx, reference.Env)
	if err == nil {
		r.Reference.Device, _, err = measure.Choose(listing.Devices, reference.Device)
	}
	if err != nil {
		return nil, fmt.Errorf("the reference: %w", err)
	}
	return r, nil
}

// reduceTask returns the best that was found, also after an interruption.
func reduceTask(ctx context.Context, r *reduce.Reduction, task *measure.Task) (*reduce.Report, error) {
	// Each candidate writes files here, and the output folder may be on a slow file server.
	scratch, err := os.MkdirTemp("", "clsuite-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	sequence, err := task.Unroll(ctx, scratch)
	if err != nil {
		return nil, err
	}
	w := task.Worker()
	r.Tested, r.Timeout = measure.Runtime{Device: w.Case.Device, Env: w.Settings.Env}, w.Settings.Timeout
	r.Scratch, r.MayBeUninitialised = scratch, task.Plan.Of.SkipUninitialisedCheck
	return r.Run(ctx, sequence)
}

// commandLine returns the command as it was given, for a page that will be published.
func commandLine(cmd *cobra.Command, names []string) string {
	line := shell.JoinForResult(append([]string{"suite", "export"}, names...)...)
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, repeatable := f.Value.(pflag.SliceValue); repeatable {
			values = list.GetSlice()
		}
		switch f.Name {
		case "reduce":
			line += " --reduce"
		case "mirror":
			// An address may hold a password.
		case "reference-env":
			for _, pair := range values {
				line += " --reference-env " + reduce.Assignment(pair)
			}
		default:
			for _, value := range values {
				line += " " + shell.JoinForResult("--"+f.Name+"="+value)
			}
		}
	})
	return line
}
