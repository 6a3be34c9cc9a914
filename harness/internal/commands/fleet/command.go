// Package fleet holds "suite fleet", and the commands that its jobs run on the nodes.
package fleet

import (
	"errors"
	"slices"
	"time"

	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/burn"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/commands/fleet/dispatch"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/doc/progress"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const defaultWait = 30 * time.Minute

const allSkipped = "every case was skipped"

// Command returns "suite fleet".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fleet",
		Short: "Run on every device of many Slurm nodes, and name the odd cards",
		Example: `  suite fleet run --all --nodes 'n[1-64]' -o delivery/
  suite fleet report delivery/ -o delivery.html`,
	}
	cmd.AddCommand(runCommand(a), burnCommand(a), reportCommand(a), nodeRunCommand(a), nodeBurnCommand(a))
	commands.RequireSubcommand(cmd)
	return cmd
}

func runCommand(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "run NAME|DIR... | --all --nodes LIST -o DIR",
		Annotations: map[string]string{commands.TakesBenchmarks: "yes"},
		Short:       "Check and time benchmarks on each node, as a Slurm job of its own",
		Long: "Check and time benchmarks on each node, as a Slurm job of its own, and then report on the fleet.\n" +
			"DIR and suite itself must be on a shared file system. The same command again runs only what is lacking.",
		Example: `  suite fleet run --all --nodes 'n[1-64]' -o delivery/
  suite fleet run peak membw sgemm --dataset large --nodes n1,n7 --sbatch=--partition=gpu -o two/`,
	}
	o := run.Flags(cmd.Flags())
	cmd.RunE = onNodes(a, cmd.Flags(), o, record.NodeRun, o.Request)
	return cmd
}

func burnCommand(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "burn [NAME|DIR...] --nodes LIST --duration D -o DIR",
		Annotations: map[string]string{commands.TakesBenchmarks: "yes"},
		Short:       "Keep every device of each node under load, as a Slurm job of its own",
		Long: "Keep every device of each node under load, as \"suite burn\" does, and then name the cards that fail, run hot or slow down.\n" +
			"The same command again burns only the nodes that have neither finished nor found a fault.",
		Example: "  suite fleet burn --nodes 'n[1-64]' --duration 12h --sbatch=--time=13:00:00 -o burn-in/",
	}
	o := burn.Flags(cmd.Flags())
	cmd.RunE = onNodes(a, cmd.Flags(), o, record.NodeBurn, func(names []string) (*workflow.Request, error) {
		return burn.Request(o, cmd.Flags(), names)
	})
	return cmd
}

// onNodes adds the flags that say where to run. It returns the function that runs a node's command there,
// with the flags of o, and then judges the fleet.
func onNodes(
	a *commands.App, set *pflag.FlagSet, o *flags.Options, nodeCommand string,
	requestFor func(names []string) (*workflow.Request, error),
) func(*cobra.Command, []string) error {
	set.Lookup("output").Usage = "write the results and the nodes' logs to `DIR`"
	set.Lookup("device").Usage = "which devices of each node, as `X` in \"suite run\" (default: all)"
	order := dispatch.Order{Wait: defaultWait}
	nodes := set.String("nodes", "", "a Slurm host `LIST`, such as 'n[1-64]'")
	set.StringArrayVar(&order.SbatchOptions, "sbatch", nil, "pass `ARG` to sbatch, such as --partition=gpu (repeatable)")
	flags.DurationVar(set, &order.Wait, "wait",
		"how long a job may wait in the queue, or for a quota, before its node counts as unmeasured")
	judge := judgingFlags(set)

	return func(cmd *cobra.Command, names []string) error {
		if !set.Changed("device") {
			if err := set.Set("device", measure.AllDevices); err != nil {
				return err
			}
		}
		request, err := requestFor(names)
		switch {
		case err != nil:
			return err
		case *nodes == "" || o.Output == "":
			return errors.New("give --nodes with a host list, and -o with a folder that the nodes share")
		case order.Wait < 0:
			return errors.New("--wait must be 0 or more, such as 10m")
		}
		if err := judge.readBaseline(); err != nil {
			return err
		}
		order.Command = slices.Concat([]string{"fleet", nodeCommand, "--offline"}, o.ForNodes(), request.Selection.Names)
		order.Seed = request.Settings.Seed
		log := progress.NewLog(a.Stderr)
		order.Show = nodeProgress(a.Stderr, log)
		err = submit(cmd.Context(), a, request, *nodes, order)
		if log.End(); err != nil {
			return err
		}
		f, err := read([]string{o.Output}, judge.Criteria, a.Say)
		if err != nil {
			return err
		}
		if err := a.Show(Document(f), o.JSON); err != nil {
			return err
		}
		return a.Verdict(f.Evidence(), o.Strict, allSkipped)
	}
}
