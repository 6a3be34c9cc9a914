// Package burn holds "suite burn".
package burn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const defaultBurn, longestBurn = 10 * time.Minute, 365 * 24 * time.Hour

// Command returns "suite burn".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "burn [NAME|DIR...]",
		Annotations: map[string]string{commands.TakesBenchmarks: "yes"},
		Short:       "Keep a device under load, and check every execution",
		Long: "Keep a device under load, and check every execution. A wrong answer, a hang or a lost device is recorded with\n" +
			"the card's clock, power and temperature, and gives exit code 1. The burn goes on after each.\n" +
			"A card also fails on its own error counters. A burn that gets little memory gives exit code 4.\n" +
			"Without a name, the load is a mix for the arithmetic units, the matrix units and nearly all free memory.\n" +
			"Its parameters are share, of the free memory, and intensity, the arithmetic for each access.",
		Example: `  suite burn --duration 1h
  suite burn --duration 12h --device all -o burns
  suite burn sgemm --dataset large --duration 10m
  suite burn --param share=0.5`,
	}
	o := Flags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		request, err := Request(o, cmd.Flags(), names)
		if err != nil {
			return err
		}
		return Run(cmd.Context(), a, o, request)
	}
	return cmd
}

// Flags adds all the flags of a burn.
func Flags(set *pflag.FlagSet) *flags.Options {
	o := flags.Defaults()
	o.Settings = record.Settings{
		Rounds: 1, Timeout: o.Settings.Timeout, Seed: o.Settings.Seed,
		Cache: record.Warm, NoSamples: true, Burn: defaultBurn,
	}
	o.Register(set, flags.Burning|flags.Selecting|flags.Building|flags.Reporting).AllowSeveralDevices()
	set.Lookup("timeout").Usage = "the time limit for starting a worker, and for one execution"
	set.Lookup("strict").Usage = "exit with 4 on a warning"
	return o
}

// Request takes the mix's id apart, and refuses the flags that the mix would ignore.
func Request(o *flags.Options, set *pflag.FlagSet, names []string) (*workflow.Request, error) {
	if o.Settings.Burn < time.Second || o.Settings.Burn > longestBurn {
		return nil, errors.New("--duration must be from a second to a year, such as 90s or 24h")
	}
	if len(names) == 1 && strings.HasPrefix(names[0]+"/", record.MixID+"/") {
		_, _, _, params := record.SplitID(names[0])
		// The id's come first, so that --param prevails. A fleet's nodes get the flags that have changed.
		names, o.Selection.Params = nil, slices.Concat(params, o.Selection.Params)
		set.Lookup("param").Changed = len(o.Selection.Params) > 0
	}
	request, err := o.Request(names)
	if err != nil || !IsMix(request) {
		return request, err
	}
	if flag := o.GivenWithout(flags.WithMix); flag != "" {
		return nil, fmt.Errorf("the mix takes no --%s: leave it out, or name a benchmark", flag)
	}
	_, err = MixCase(o.Selection.Params)
	return request, err
}

// Run loads all the request's cards at once, which also tries what they share of power and cooling.
// A card's cases share the duration equally.
func Run(ctx context.Context, a *commands.App, o *flags.Options, r *workflow.Request) error {
	start := a.Start
	if IsMix(r) {
		start = mixStarter(a.Workflow)
	}
	batch, err := a.Open(ctx, r, start)
	if err != nil {
		return err
	}
	for _, file := range batch.Files {
		if cases := len(file.Run.Tasks); r.Settings.Burn < time.Duration(cases)*time.Second {
			return fmt.Errorf("%v leaves less than a second for each of the %d cases: give a longer --duration",
				r.Settings.Burn, cases)
		}
	}
	lines := newLiveLines(a.Stderr, len(batch.Files), r.Settings.Burn)
	err = batch.Each(func(place int, file *workflow.ResultFile) error { return burnDevice(ctx, file, place, lines) })
	lines.End()
	return run.Conclude(a, o, batch, err, judge(batch), document)
}
