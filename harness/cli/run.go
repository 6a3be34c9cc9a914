package cli

import (
	"cmp"
	"context"
	"errors"

	"clsuite/harness/internal/output/terminal"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/run/runner"

	"github.com/spf13/cobra"
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NAME|DIR... | --all | --resume FILE",
		Short: "Check and time benchmarks",
		Long: "Check and time benchmarks. Every element of every output is checked, and only a right answer gets a time.\n" +
			"The result goes to a new file in ./results/, unless -o names one.",
		Example: `  suite run histo
  suite run histo --dataset parboil-default
  suite run minmax --variant all --param n=1e6,1e7 --cache warm
  suite run --all -o baseline.json
  suite run --resume baseline.json`,
	}
	o := newOptions()
	o.selectionFlags(cmd.Flags())
	o.workerFlags(cmd.Flags())
	o.timingFlags(cmd.Flags())
	o.outputFlags(cmd.Flags())
	cmd.Flags().StringVar(&o.saveTo, "save", "", "write each case's inputs and outputs under `DIR`")
	stages := cmd.Flags().Bool("stages", false, "show the time of each stage")
	cmd.Flags().StringVar(&o.resume, "resume", "", "finish the interrupted run whose result is `FILE`")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		o.selection.Names = names
		if !cmd.Flags().Changed("resume") {
			return a.runAndShow(cmd.Context(), o, *stages)
		}
		run, err := a.prepareResuming(cmd.Context(), o.resume, o, cmd.Flags())
		if err != nil {
			return err
		}
		o.output = cmp.Or(o.output, o.resume)
		return a.finishAndShow(cmd.Context(), run, o, *stages)
	}
	return cmd
}

func (a *app) runAndShow(ctx context.Context, o *options, stages bool) error {
	run, err := a.prepare(ctx, o)
	if err != nil {
		return err
	}
	return a.finishAndShow(ctx, run, o, stages)
}

// finishAndShow measures what the run lacks and prints what it has, also when it is cut short.
func (a *app) finishAndShow(ctx context.Context, run *runner.Run, o *options, stages bool) error {
	file, err := newResultFile(run, o.output, !o.untimed)
	if err != nil {
		return err
	}
	// A new file lacks the resumed rounds, even if there is none to add.
	file.unsaved = o.resume != "" && !sameFile(o.resume, o.output)
	err = a.measure(ctx, run.Tasks, o.settings.Rounds, file)
	result := run.Result()
	if len(result.Cases) > 0 {
		switch {
		case o.asJSON:
			err = errors.Join(err, a.printJSON(result))
		case o.untimed:
			terminal.Check(a.stdout, result)
		default:
			terminal.Result(a.stdout, result, stages)
		}
	}
	if err := errors.Join(err, a.closeResultFile(file)); err != nil {
		return err
	}
	return runVerdict(result.Tally(), o.strict)
}

// runVerdict gives the exit code of a finished run.
func runVerdict(t record.Tally, strict bool) error {
	switch {
	case t.Passed+t.Failed == 0:
		return errors.New("every case was skipped")
	case t.Failed > 0:
		return exitFailed
	case strict && t.Warned > 0:
		return exitStrict
	}
	return nil
}
