package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"clsuite/harness/internal/bench/tuned"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/doc/progress"
	"clsuite/harness/internal/fileio/target"
	"clsuite/internal/signals"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

const maxJobs = 64

// Command returns "suite tune".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "tune NAME|DIR",
		Annotations: map[string]string{commands.TakesBenchmarks: "yes"},
		Short:       "Find the fastest values of a variant's defines",
		Long: "Find the fastest values of a variant's defines, among those that its manifest lists under tune.\n" +
			"Every candidate is checked. The best few are measured again in turn with the default, and one replaces it\n" +
			"only if the rule of \"suite ab\" confirms the gain. Ctrl-C keeps the best so far.\n" +
			"No choice is written before it has passed at the boundary sizes of \"suite check\".",
		Example: `  suite tune ./saxpy
  suite tune scan --dataset large --budget 5m
  suite run scan --dataset large --tuned tuned.toml`,
		Args: commands.OneArgument,
	}
	o, set := flags.Defaults(), cmd.Flags()
	o.Settings.Rounds = DefaultRounds
	o.Register(set, flags.Selecting|flags.Building|flags.Timing)
	set.Lookup("rounds").Usage = "worker processes for each finalist"
	set.Lookup("timeout").DefValue = "0"
	set.Lookup("timeout").Usage = "the time limit of one round (default: a sixth of the budget, and more for a slow case)"
	set.Lookup("variant").Usage = "a variant's `NAME`"
	set.Lookup("all").Hidden, set.Lookup("full").Hidden = true, true
	set.StringVarP(&o.Output, "output", "o", "tuned.toml", "add the chosen defines to `FILE`")
	set.BoolVar(&o.JSON, "json", false, "print JSON, and nothing else, on stdout")
	t := &tuner{app: a}
	t.Budget = time.Minute
	flags.DurationVar(set, &t.Budget, "budget", "how long to take")
	flags.IntVar(set, &t.Jobs, "jobs", "run `N` workers at once (default: up to 4 on a GPU with its own memory, else 1)")
	threshold := flags.ThresholdFlag(set)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		t.Threshold = float64(*threshold)
		if err := t.prepare(cmd.Context(), o, names); err != nil {
			return err
		}
		if t.CheckTimeout = t.Settings.Timeout; !set.Changed("timeout") {
			t.Settings.Timeout = 0
		}
		return t.runAndShow(cmd.Context(), o)
	}
	return cmd
}

// prepare picks the case to tune, and makes sure that the outcome can be added to the tuned file.
func (t *tuner) prepare(ctx context.Context, o *flags.Options, names []string) error {
	if t.Budget <= 0 {
		return errors.New("--budget must be positive, such as 60s")
	}
	if t.Jobs < 0 || t.Jobs > maxJobs {
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	}
	request, err := o.Request(names)
	if err != nil {
		return err
	}
	if err := (target.File{Path: o.Output, Kind: tuned.Recognise}).Claim(); err != nil {
		return fmt.Errorf("cannot write to %s: %w", o.Output, err)
	}
	run, err := t.app.Prepare(ctx, request)
	if err != nil {
		return err
	}
	c, planned := run.Tasks[0].Plan, run.Result()
	t.Case, t.Device, t.Settings = c, planned.Device, planned.Settings
	if len(run.Tasks) > 1 {
		t.app.Say("tuning %s, the first of %d cases: choose another with --case", c.ID, len(run.Tasks))
	}
	return nil
}

func (t *tuner) runAndShow(ctx context.Context, o *flags.Options) error {
	a := t.app
	bar := progress.NewBar(a.Stderr, t.Budget.Milliseconds(), progressbar.OptionSetPredictTime(false))
	log := progress.NewLog(a.Stderr)
	t.progress = func() {
		bar.Describe(standing(&t.Outcome))
		log.Set(standing(&t.Outcome))
		// A bar that cannot be drawn is no reason to stop.
		_ = bar.Set64(min(signals.Since(t.start).Milliseconds(), bar.GetMax64()-1))
	}
	err := t.run(ctx)
	_ = bar.Finish()
	log.End()
	if err != nil {
		return err
	}
	err = cmp.Or(ctx.Err(), a.Show(document(&t.Outcome), o.JSON))
	if t.Chosen == nil && slices.ContainsFunc(t.Candidates, func(c *Candidate) bool { return c.Status.Failed() }) {
		return cmp.Or(err, error(commands.ExitFailed))
	} else if t.Chosen == nil {
		return cmp.Or(err, errors.New("every candidate was skipped"))
	}
	if err := tuned.Save(o.Output, *t.Chosen); err != nil {
		// After an interruption, Main would not tell of this.
		a.Say("cannot write to %s: %v", o.Output, err)
		return commands.ExitBadInput
	}
	a.Say("the defines are in %s: give that to --tuned", o.Output)
	return err
}
