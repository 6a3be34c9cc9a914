package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/run/runner"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (a *app) abCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ab NAME|DIR... | --all",
		Short: "Compare two runtimes, devices, variants or sets of kernels, in interleaved rounds",
		Long: "Compare two runtimes, devices, variants or sets of kernels. A is the baseline, and B is the new side.\n" +
			"The sides take their rounds in turn, so a busy minute slows both. Verdicts and exit codes are those of compare.\n" +
			"Both results are saved: -o x.json gives x-a.json and x-b.json.",
		Example: `  suite ab --all --b-env OCL_ICD_VENDORS=$HOME/pocl/etc/OpenCL/vendors
  suite ab minmax --a-variant portable --b-variant cpu
  suite ab histo --b-benchmarks edited/ --threshold 2%`,
	}
	o := newOptions()
	o.selectionFlags(cmd.Flags())
	o.workerFlags(cmd.Flags())
	o.timingFlags(cmd.Flags())
	o.outputFlags(cmd.Flags())
	j := judgingFlags(cmd.Flags())
	sides := []*abSide{abSideFlags(cmd.Flags(), "a"), abSideFlags(cmd.Flags(), "b")}
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		o.selection.Names, o.settings.Pairing = names, rand.Text()
		if err := o.resolve(); err != nil {
			return err
		}
		bound, err := j.roundsBound(o.settings.Rounds)
		if err != nil {
			return err
		}
		files, err := a.prepareSides(cmd.Context(), o, sides)
		if err != nil {
			return err
		}
		base, next := files[0], files[1]
		pair(base.run, next.run)
		measure := a.measurer(cmd.Context(), files...)
		var c *compare.Comparison
		if err = measure(compare.InTurn(records(base.run), records(next.run)), o.settings.Rounds); err == nil {
			c, err = compare.Settle(base.run.Result(), next.run.Result(), float64(*j.threshold), bound, measure)
		}
		unsaved := errors.Join(a.closeResultFile(base), a.closeResultFile(next))
		if err != nil {
			return errors.Join(err, unsaved)
		}
		return cmp.Or(unsaved, a.conclude(c, base.path, next.path, o))
	}
	return cmd
}

// An abSide holds the flags that apply to one side only.
type abSide struct {
	name                              string
	device, variant, buildOpts, tuned string
	env, benchmarks, defines          []string
}

func abSideFlags(flags *pflag.FlagSet, name string) *abSide {
	s := &abSide{name: name}
	only := ", for side " + strings.ToUpper(name)
	flags.StringArrayVar(&s.env, name+"-env", nil, "add `K=V` to the workers' environment"+only+" (repeatable)")
	flags.StringVar(&s.device, name+"-device", "", "--device `NAME`"+only)
	flags.StringVar(&s.variant, name+"-variant", "", "--variant `NAME`"+only)
	flags.StringArrayVar(&s.benchmarks, name+"-benchmarks", nil, "--benchmarks `DIR`"+only)
	flags.StringArrayVar(&s.defines, name+"-define", nil, "--define `K=V`"+only)
	flags.StringVar(&s.buildOpts, name+"-build-options", "", "--build-options `OPTIONS`"+only)
	flags.StringVar(&s.tuned, name+"-tuned", "", "--tuned `FILE`"+only)
	return s
}

// apply returns the common options with the side's own on top.
func (s *abSide) apply(o options) (*options, error) {
	for _, pair := range s.env {
		if name, _, found := strings.Cut(pair, "="); !found || name == "" {
			return nil, fmt.Errorf("--%s-env %q: write K=V", s.name, pair)
		}
	}
	o.settings.Env = s.env
	o.settings.Device = cmp.Or(s.device, o.settings.Device)
	o.settings.BuildOpts = cmp.Or(s.buildOpts, o.settings.BuildOpts)
	o.settings.Tuned = cmp.Or(s.tuned, o.settings.Tuned)
	o.selection.Variant = cmp.Or(s.variant, o.selection.Variant)
	o.defines = slices.Concat(o.defines, s.defines)
	if len(s.benchmarks) > 0 {
		o.settings.Benchmarks = s.benchmarks
	}
	return &o, nil
}

// prepareSides plans each side's run, and finds a file for it.
func (a *app) prepareSides(ctx context.Context, common *options, sides []*abSide) ([]*resultFile, error) {
	runs := make([]*runner.Run, len(sides))
	for i, s := range sides {
		o, err := s.apply(*common)
		if err == nil {
			runs[i], err = a.prepare(ctx, o)
		}
		if err != nil {
			return nil, fmt.Errorf("side %s: %w", strings.ToUpper(s.name), err)
		}
	}
	// --all leaves out a benchmark that lacks a side's variant, and that is no missing case.
	if common.selection.All && sides[0].variant != sides[1].variant {
		keepShared(runs[0], runs[1])
		keepShared(runs[1], runs[0])
	}
	path := cmp.Or(common.output, newResultPath(runs[0]))
	extension := filepath.Ext(path)
	files := make([]*resultFile, len(sides))
	for i, s := range sides {
		var err error
		if files[i], err = newResultFile(runs[i], strings.TrimSuffix(path, extension)+"-"+s.name+extension, true); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// keepShared drops the benchmarks that the other run does not have.
func keepShared(run, other *runner.Run) {
	has := map[string]bool{}
	for _, task := range other.Tasks {
		has[task.Plan.Benchmark] = true
	}
	run.Tasks = slices.DeleteFunc(run.Tasks, func(task *runner.Task) bool { return !has[task.Plan.Benchmark] })
}

// pair makes each task the partner of its counterpart.
func pair(base, next *runner.Run) {
	taskOf := tasksByRecord(base, next)
	for was, now := range compare.Counterparts(records(base), records(next)) {
		runner.Pair(taskOf[was], taskOf[now])
	}
}

func records(run *runner.Run) []*record.Case {
	cases := make([]*record.Case, len(run.Tasks))
	for i, task := range run.Tasks {
		cases[i] = task.Record
	}
	return cases
}
