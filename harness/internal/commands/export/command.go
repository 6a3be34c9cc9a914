// Package export holds "suite export".
package export

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"

	"github.com/spf13/cobra"
)

// Command returns "suite export".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "export CASE-ID|NAME|DIR -o DIR",
		Annotations: map[string]string{commands.TakesBenchmarks: "yes"},
		Short:       "Write one case as a reproducer in plain C",
		Long: "Write one case as a reproducer that needs only a C compiler and the OpenCL headers: the source as it is built,\n" +
			"the options, the inputs, the expected outputs, a host program and a Makefile. The case may fail, crash or not build.\n\n" +
			"With --reduce, shrink the launch, the data and the source for as long as the device and the reference still\n" +
			"disagree and Oclgrind finds nothing, and add a README.md that is ready to file. The reference is Oclgrind,\n" +
			"unless a flag names another. This needs the packages cvise and oclgrind.",
		Example: `  suite export histo/cpu/small -o histo-bug && make -C histo-bug run
  suite export ./my-kernel --param n=1000 --build-options -cl-fast-relaxed-math -o bug
  suite export blame/fft_fwd --reduce --reference-env OCL_ICD_VENDORS=good/ -o bug
  suite export --kernels --all --dataset large -o kernels`,
	}
	o := flags.Defaults()
	o.Settings.NoSamples, o.Settings.Rounds, o.Selection.Breadth = true, 1, plan.Plain
	o.Register(cmd.Flags(), flags.Selecting|flags.Building|flags.Referring)
	for _, many := range []string{"all", "full", "case", "skip"} {
		cmd.Flags().Lookup(many).Hidden = true
	}
	cmd.Flags().StringVarP(&o.Output, "output", "o", "", "write the reproducer to `DIR`, which must be new or empty")
	reducing := cmd.Flags().Bool("reduce", false, "shrink the case to a few lines that still fail, for a bug report")
	budget := defaultBudget
	flags.DurationVar(cmd.Flags(), &budget, "budget", "how long --reduce may search")
	kernelsOnly := cmd.Flags().Bool("kernels", false,
		"run nothing, and write only each case's source and options, for any number of benchmarks or --all")
	cmd.MarkFlagsMutuallyExclusive("kernels", "reduce")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if err := commands.OneArgument(cmd, names); err != nil && !*kernelsOnly {
			return err
		}
		switch {
		case o.Output == "":
			return errors.New("give -o with a folder for the reproducer")
		case !*reducing && (cmd.Flags().Changed("budget") || cmd.Flags().Changed("reference-env")):
			return errors.New("--budget and --reference-env need --reduce")
		case budget <= 0:
			return errors.New("--budget must be positive, such as 10m")
		}
		if *kernelsOnly {
			return exportKernels(cmd.Context(), a, o, names)
		}
		request, err := o.Request(names)
		if err != nil {
			return err
		}
		if err := target.CheckEmpty(request.Output); err != nil {
			return cannotWrite(request.Output, err)
		}
		if *reducing {
			return exportReduced(cmd.Context(), a, o, request, budget, commandLine(cmd, names))
		}
		return exportWhole(cmd.Context(), a, request)
	}
	return cmd
}

func exportWhole(ctx context.Context, a *commands.App, r *workflow.Request) error {
	checked, err := export(ctx, a, r, func(task *measure.Task, folder string) error {
		if err := task.Export(ctx, folder); err != nil {
			return fmt.Errorf("cannot export %s: %w", task.Plan.ID, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = a.Show(run.Document(checked, false), false)
	a.Say(`the reproducer is in %s: "make -C %s run" builds and checks it`, r.Output, shell.Path(r.Output))
	return err
}

func cannotWrite(output string, err error) error {
	return fmt.Errorf("cannot write the reproducer to %s: %w", output, err)
}

// export checks one case, and has write fill the request's output, which appears whole or not at all. It returns what
// the check found.
func export(
	ctx context.Context, a *commands.App, r *workflow.Request, write func(task *measure.Task, folder string) error,
) (*record.Result, error) {
	run, err := a.Prepare(ctx, r)
	if err != nil {
		return nil, err
	}
	task := run.Tasks[0]
	if len(run.Tasks) > 1 {
		return nil, fmt.Errorf("that is %d cases, and a reproducer holds one: give an id such as %s",
			len(run.Tasks), task.Plan.ID)
	}
	scratch, remove, err := target.Scratch(r.Output)
	if err != nil {
		return nil, cannotWrite(r.Output, err)
	}
	defer remove()
	run.Purpose = measure.ForExport
	measurement := a.NewMeasurement(record.Checking, 1)
	err = measurement.Rounds(ctx)(run.Tasks, 1)
	if measurement.End(); err != nil {
		return nil, err
	}
	if task.Record.Status == record.Skipped {
		return nil, fmt.Errorf("%s is skipped here: %s", task.Plan.ID, task.Record.Message)
	}
	if err := write(task, scratch); err != nil {
		return nil, err
	}
	if err := moveEntries(scratch, r.Output); err != nil {
		return nil, cannotWrite(r.Output, err)
	}
	return run.Result(), nil
}

// moveEntries fills a folder, unless something else has done so while the case ran.
func moveEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = target.CheckEmpty(to)
	}
	for _, entry := range entries {
		if err == nil {
			err = os.Rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		}
	}
	return err
}
