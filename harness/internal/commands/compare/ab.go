package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// ABCommand returns "suite ab".
func ABCommand(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "ab NAME|DIR... | --all",
		Annotations: map[string]string{commands.TakesBenchmarks: "yes"},
		Short:       "Compare two runtimes, devices, variants or sets of kernels, in interleaved rounds",
		Long: "Compare two runtimes, devices, variants or sets of kernels. A is the baseline, and B is the new side.\n" +
			"The sides take their rounds in turn, so a busy minute slows both. Verdicts and exit codes are those of compare.\n" +
			"Both results are saved: -o x.json gives x-a.json and x-b.json.",
		Example: `  suite ab --all --b-env OCL_ICD_VENDORS=$HOME/pocl/etc/OpenCL/vendors
  suite ab minmax --a-variant portable --b-variant cpu
  suite ab histo --b-benchmarks edited/ --threshold 2%`,
	}
	j := newJudge(a, cmd.Flags(), flags.Selecting)
	sides := [2]abSide{j.addSide(cmd.Flags(), "a"), j.addSide(cmd.Flags(), "b")}
	cmd.RunE = func(cmd *cobra.Command, names []string) error { return j.ab(cmd.Context(), sides, names) }
	return cmd
}

// An abSide holds the flags that apply to one side only.
type abSide struct {
	name    string
	options func() *flags.Options
	env     *[]string
}

func (j *judge) addSide(set *pflag.FlagSet, name string) abSide {
	usage := "add `K=V` to the workers' environment, for side " + strings.ToUpper(name) + " (repeatable)"
	return abSide{name, j.options.RegisterSide(name), set.StringArray(name+"-env", nil, usage)}
}

// ab measures two sides in interleaved rounds, and compares the second with the first.
func (j *judge) ab(ctx context.Context, sides [2]abSide, names []string) error {
	if _, err := j.options.Request(names); err != nil {
		return err
	}
	if err := j.checkBisection(); err != nil {
		return err
	}
	if namesFolder(j.options.Output) {
		return fmt.Errorf("-o names a folder: give a file, such as %s", filepath.Join(j.options.Output, "ab.json"))
	}
	a, b := sides[0].options().Selection, sides[1].options().Selection
	if a.Variant != b.Variant && (a.SeveralVariants() || b.SeveralVariants()) {
		return errors.New("ab sets one variant against one other: for the speed-up of each of several variants, " +
			`give "suite run" --variant with a list, and --relative-to`)
	}
	by, err := j.criterion()
	if err != nil {
		return err
	}
	var runs [2]*measure.Run
	for i, side := range sides {
		if runs[i], err = j.prepareSide(ctx, side, names); err != nil {
			return fmt.Errorf("side %s: %w", strings.ToUpper(side.name), err)
		}
	}
	// --all leaves out a benchmark that lacks a side's variant, and that is no missing case.
	if a.All && a.Variant != b.Variant {
		keepShared(runs[0], runs[1])
		keepShared(runs[1], runs[0])
	}
	j.checkRuntimes(sides, runs)
	path := cmp.Or(j.options.Output, workflow.NewResultPath())
	extension := filepath.Ext(path)
	files, paired := make([]*workflow.ResultFile, len(sides)), measure.NewSides(runs[0], runs[1], compare.ByID)
	for i, side := range sides {
		to := workflow.Destination{Path: strings.TrimSuffix(path, extension) + "-" + side.name + extension, Chosen: true}
		if target.IsStream(path) {
			to.Path = path
		}
		if files[i], err = j.NewResultFile(runs[i], to); err != nil {
			return err
		}
	}
	paired.LockStep()
	m := j.NewMeasurement(record.Measuring, by.MostRounds(), files...)
	err = m.Rounds(ctx)(paired.InTurn(), j.options.Settings.Rounds)
	return j.settle(ctx, err, paired, by, m, baseline{files[0].Result(), files[0].Path}, files...)
}

// namesFolder also knows a folder that does not exist yet, by its last separator.
func namesFolder(path string) bool {
	_, name := filepath.Split(path)
	info, err := os.Stat(path)
	return path != "" && strings.Trim(name, ".") == "" || err == nil && info.IsDir()
}

func (j *judge) prepareSide(ctx context.Context, side abSide, names []string) (*measure.Run, error) {
	if err := flags.CheckVariables(side.name+"-env", *side.env); err != nil {
		return nil, err
	}
	request, err := j.request(side.options(), names)
	if err != nil {
		return nil, err
	}
	request.Settings.Env = *side.env
	return j.Prepare(ctx, request)
}

// keepShared drops the benchmarks that the other run does not have.
func keepShared(run, other *measure.Run) {
	has := map[string]bool{}
	for _, task := range other.Tasks {
		has[task.Plan.Benchmark] = true
	}
	run.Tasks = slices.DeleteFunc(run.Tasks, func(task *measure.Task) bool { return !has[task.Plan.Benchmark] })
}
