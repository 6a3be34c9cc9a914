// Package history holds "suite history".
package history

import (
	"errors"
	"fmt"
	"time"

	"clsuite/harness/internal/analysis/history"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"

	"github.com/spf13/cobra"
)

// Command returns "suite history".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history DIR|RESULT...",
		Short: "Find the nights on which a case's time or status changed and stayed changed",
		Long: "Find the nights on which a case's time or status changed and stayed changed, and say what else changed then.\n" +
			"The exit code is 1 if a new failure is in force or a case or device has vanished,\n" +
			"else 3 if a slowdown is in force, and else 4 if the results are too few, or the latest too incomplete, to judge.",
		Example: `  suite run --all --compile --label commit=$(git rev-parse --short HEAD) -o nightly/$(date +%F).json
  suite history nightly/ -o history.html
  suite history nightly/ --metric compile --since 2026-06-01`,
	}
	output := commands.VerdictFlags(cmd)
	threshold, metric := flags.ThresholdFlag(cmd.Flags()), flags.MetricFlag(cmd.Flags())
	since := cmd.Flags().String("since", "", "accept the changes before `DATE`, such as 2026-06-01, so that they give no exit code")
	cmd.RunE = func(_ *cobra.Command, paths []string) (err error) {
		if len(paths) == 0 {
			return errors.New(`name a folder of results; "suite run --all -o DIR/FILE" adds one`)
		}
		o := history.Options{Metric: metric.Metric, Threshold: float64(*threshold), Now: time.Now()}
		if o.Since, err = time.Parse(time.DateOnly, *since); err != nil && *since != "" {
			return fmt.Errorf("--since %q: write a date such as 2026-06-01", *since)
		}
		if err := output.Choose(paths); err != nil {
			return err
		}
		h, err := read(a, paths, o)
		if err != nil {
			return err
		}
		if err := output.Show(a, Document(h)); err != nil {
			return err
		}
		return a.Verdict(h.Evidence, false, "there is nothing to judge: no case passes in the latest results")
	}
	return cmd
}
