package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"clsuite/harness/internal/analysis/history"
	"clsuite/harness/internal/output/report"
	"clsuite/harness/internal/output/terminal"

	"github.com/spf13/cobra"
)

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history DIR|RESULT...",
		Short: "Find the nights at which a case's time or status changed for good",
		Long: "Find the nights at which a case's time or status changed for good, and say what differs across each.\n" +
			"The exit code is 1 if a new failure is still in force, and else 3 if a slowdown is.",
		Example: `  suite run --all --compile --label commit=$(git rev-parse --short HEAD) -o nightly/$(date +%F).json
  suite history nightly/ -o history.html
  suite history nightly/ --metric compile --since 2026-06-01`,
	}
	output := verdictFlags(cmd, report.HistoryFormats())
	threshold, metric := thresholdFlag(cmd.Flags()), metricFlag(cmd.Flags())
	since := cmd.Flags().String("since", "", "accept the changes before `DATE`, such as 2026-06-01, so that they give no exit code")
	cmd.RunE = func(_ *cobra.Command, paths []string) (err error) {
		if len(paths) == 0 {
			return errors.New(`name a folder of results; "suite run --all -o DIR/FILE" adds one`)
		}
		o := history.Options{Metric: metric.Metric, Threshold: float64(*threshold)}
		if o.Since, err = time.Parse(time.DateOnly, *since); err != nil && *since != "" {
			return fmt.Errorf("--since %q: write a date such as 2026-06-01", *since)
		}
		if err := output.choose(paths); err != nil {
			return err
		}
		h, err := a.workflow.ReadHistory(paths, o)
		if err != nil {
			return err
		}
		return cmp.Or(output.show(a, h, terminal.History), historyVerdict(h))
	}
	return cmd
}

func historyVerdict(h *history.History) error {
	switch {
	case h.InForce(history.Failed) > 0:
		return exitFailed
	case h.InForce(history.Slower) > 0:
		return exitSlower
	}
	return nil
}
