package fleet

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/fleet"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/commands/fleet/slurm"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func reportCommand(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR|RESULT...",
		Short: "Compare each card with the others of its model",
		Long: "Compare each card with the others of its model, and say what is wrong with the odd ones.\n" +
			"The exit code is 1 if a card has failed or is missing, else 3 if one is slow, and else 4 if one\n" +
			"was not measured well enough to judge.",
		Example: `  suite fleet report delivery/ -o delivery.html
  suite fleet report delivery/ --baseline good.json
  scontrol update nodename="$(suite fleet report delivery/ --bad-hosts)" state=drain reason=clsuite`,
	}
	output := commands.VerdictFlags(cmd)
	judge := judgingFlags(cmd.Flags())
	badHosts := cmd.Flags().Bool("bad-hosts", false, "print just the hosts with a failed, missing or slow card, as a list for scontrol")
	strict := cmd.Flags().Bool("strict", false, "exit with 4 on a warning, or any other card to look at")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			return errors.New(`name a folder of results; "suite fleet run" and "suite run --device all" make one`)
		}
		if err := cmp.Or(output.Choose(paths), judge.readBaseline()); err != nil {
			return err
		}
		if *badHosts && output.TakesStdout() {
			return errors.New("--bad-hosts prints nothing else: leave out --json and --format, or give -o")
		}
		f, err := read(paths, judge.Criteria, a.Say)
		if err != nil {
			return err
		}
		d := Document(f)
		if *badHosts {
			d.Blocks = []doc.Block{doc.Only(doc.Terminal, hostList(a, f)), doc.Only(doc.Reports, d.Blocks...)}
		}
		if err := output.Show(a, d); err != nil {
			return err
		}
		return a.Verdict(f.Evidence(), *strict, allSkipped)
	}
	return cmd
}

// judging holds the flags that say how a fleet is judged.
type judging struct {
	fleet.Criteria
	threshold *flags.Threshold
	baseline  string
}

func judgingFlags(set *pflag.FlagSet) *judging {
	j := &judging{threshold: flags.ThresholdFlag(set)}
	set.StringVar(&j.baseline, "baseline", "", "also compare the fleet with `RESULT`, from a card that is known to be good")
	return j
}

func (j *judging) readBaseline() error {
	if j.Threshold = float64(*j.threshold); j.baseline == "" {
		return nil
	}
	good, err := record.Read(j.baseline)
	if err == nil {
		j.Baseline = fleet.NewCard(j.baseline, good)
	}
	return err
}

// hostList names the bad hosts. It leaves out a name that scontrol would take for other hosts than the one, and
// tells of the hosts that could not be measured apart from it.
func hostList(a *commands.App, f *fleet.Fleet) doc.Paragraph {
	hosts, others := f.BadHosts()
	hosts = slices.DeleteFunc(hosts, func(host string) bool {
		unfit := !slurm.IsHostName(host) || strings.EqualFold(host, "all")
		if unfit {
			a.Say("warning: the host %q is bad too, but its name cannot stand in a host list", host)
		}
		return unfit
	})
	for _, name := range others {
		a.Say("warning: %s is bad too, but is not known to be of a host of this fleet", name)
	}
	if unmeasured := f.UnmeasuredHosts(); len(unmeasured) > 0 {
		a.Say("not measured, and so not listed: %s", strings.Join(unmeasured, ","))
	}
	return doc.Paragraph(strings.Join(hosts, ","))
}
