package cli

import (
	"context"
	"slices"

	"clsuite/harness/internal/output/terminal"
	"clsuite/harness/internal/run/runner"

	"github.com/schollz/progressbar/v3"
)

// measure brings tasks up to a number of rounds. It saves the files as it goes, and shows a
// progress bar on a terminal.
func (a *app) measure(ctx context.Context, tasks []*runner.Task, rounds int, files ...*resultFile) error {
	left := func() (count int) {
		for _, task := range tasks {
			if task.Wants(rounds) {
				count += rounds - len(task.Record.Rounds)
			}
		}
		return count
	}
	total := left()
	bar := terminal.NewBar(a.stderr, int64(total), progressbar.OptionShowCount())
	// A bar that cannot be drawn is no reason to stop.
	defer func() { _ = bar.Finish() }()
	warnOnce := func(text string) {
		if !slices.Contains(a.warned, text) {
			a.warned = append(a.warned, text)
			_ = bar.Clear()
			a.say("warning: %s", text)
		}
	}
	// Whatever is printed next may end the process, if its reader has gone.
	for _, file := range files {
		defer file.save()
	}
	return runner.Interleave(ctx, tasks, rounds, runner.Observer{
		Before: func(task *runner.Task) { bar.Describe(terminal.Text(task.Plan.ID)) },
		After: func(task *runner.Task) error {
			for _, file := range files {
				file.update(!task.Wants(rounds))
				if file.err != nil {
					warnOnce(file.err.Error() + "; the run goes on")
				}
			}
			if task.Shared {
				warnOnce("another run of suite is using the same device")
			}
			_ = bar.Set(total - left())
			return nil
		},
	})
}
