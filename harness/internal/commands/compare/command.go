// Package compare holds "suite compare" and "suite ab".
package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"

	"github.com/spf13/cobra"
)

// Command returns "suite compare".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare BASELINE [NEW | --latest]",
		Short: "Say which cases became slower, faster or wrong",
		Long: "Say which cases became slower, faster or wrong.\n" +
			"Without NEW, it measures the baseline's cases now. It takes the baseline's settings, except for those given as flags.\n" +
			"On a CPU it also runs the baseline's kernels where they differ from today's.\n" +
			"If the baseline is from \"suite check\", its cases are checked again and not timed.\n" +
			"The exit code is 1 if a case failed or is missing, else 3 if one is slower,\n" +
			"and else 4 if a changed one was not measured well enough to rule out that it takes twice as long.",
		Example: `  suite run --all -o baseline.json
  suite compare baseline.json
  suite compare baseline.json --benchmarks edited/ --threshold 2%
  suite compare monday.json friday.json
  git bisect run suite compare ../baseline.json --bisect`,
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) < 1 || len(files) > 2 {
				return errors.New(`give a baseline, and at most one other result; "suite run -o FILE" makes one`)
			}
			return nil
		},
	}
	j := newJudge(a, cmd.Flags(), flags.Filtering)
	latest := cmd.Flags().Bool("latest", false, "take the newest result in ./results/ as NEW")
	cmd.Flags().BoolVar(&j.stored, "stored", false, "judge by the baseline's stored times, and do not run its kernels again")
	cmd.RunE = func(cmd *cobra.Command, files []string) error { return j.compare(cmd.Context(), files, *latest) }
	return cmd
}

func (j *judge) compare(ctx context.Context, files []string, latest bool) error {
	if latest && len(files) == 2 {
		return errors.New("give NEW or --latest, not both")
	}
	if err := j.checkBisection(); err != nil {
		return err
	}
	base, err := j.readSide(files[0])
	if err != nil {
		return err
	}
	j.warnIfUnfinished(base, files[0])
	if latest {
		newest, err := newestResult(files[0])
		if err != nil {
			return err
		}
		files = append(files, newest)
	}
	if len(files) == 1 {
		return j.measureAgainst(ctx, base, files[0])
	}
	idle := j.options.GivenWithout(flags.Judging)
	if j.maxRounds != 0 {
		idle = "max-rounds"
	}
	if idle != "" {
		return fmt.Errorf("--%s has no effect on two results that are already measured", idle)
	}
	next, err := j.readSide(files[1])
	if err != nil {
		return err
	}
	if latest && !next.Started.After(base.Started) {
		j.Say("%s is no newer than the baseline", files[1])
	}
	if j.stored {
		next.Replay = nil
	}
	was, now := base.View(j.metric.Metric), next.View(j.metric.Metric)
	return j.conclude(compare.Results(was.Result, now.Result, float64(*j.threshold)), files[0], files[1])
}

// warnIfUnfinished names the cases that a baseline never reached, which nothing can then guard.
func (j *judge) warnIfUnfinished(base *record.Result, path string) {
	if !base.Unfinished {
		return
	}
	advice := fmt.Sprintf(`"suite run --resume %s" finishes it`, shell.Path(path))
	if base.StatusesOnly() {
		advice = `"suite check" has to start again`
	}
	j.Say("warning: the baseline was cut short: %s", advice)
	for _, lacking := range base.NotBegun() {
		j.Say("the baseline lacks %s", lacking.ID)
	}
}

// readSide reads a result without the cases that --case and --skip drop.
func (j *judge) readSide(path string) (*record.Result, error) {
	result, err := record.Read(path)
	if err != nil {
		return nil, err
	}
	had, planned := len(result.Cases), len(result.Plan)
	dropped := plan.Dropped(j.options.Selection.Keep, j.options.Selection.Skip)
	result.Cases = slices.DeleteFunc(result.Cases, func(c *record.Case) bool { return dropped(c.ID) })
	result.Plan = slices.DeleteFunc(result.Plan, func(p record.Planned) bool { return dropped(p.ID) })
	if had > 0 && len(result.Plan) == 0 && len(result.Cases) == 0 {
		return nil, fmt.Errorf("%s: --case and --skip leave none of its %d cases", path, had)
	}
	// What the run never finished does not matter if none of it was asked for.
	if len(result.Plan) < planned && result.FinishedCases() >= len(result.Plan) {
		result.Unfinished = false
	}
	j.WarnOfDisagreement(result, path)
	return result, j.metric.Require(result, path)
}

// newestResult finds the file in ./results/ that was written last, other than the baseline.
func newestResult(baseline string) (string, error) {
	isBaseline := func(path string) bool { return target.Same(path, baseline) }
	newest, err := record.Newest(workflow.ResultsFolder, isBaseline)
	if err == nil && newest == "" {
		err = fmt.Errorf("--latest: ./%s/ has no result to compare with %s", workflow.ResultsFolder, baseline)
	}
	return newest, err
}
