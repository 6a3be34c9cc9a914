package run

import (
	"errors"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/measure"

	"github.com/spf13/cobra"
)

// CheckCommand returns "suite check".
func CheckCommand(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "check NAME|DIR... | --all",
		Annotations: map[string]string{commands.TakesBenchmarks: "yes"},
		Short:       "Check benchmarks in every variant and at boundary sizes, without timing them",
		Long: "Check benchmarks in every variant and at boundary sizes, without timing them.\n" +
			"Of a built-in benchmark, --sanitize takes only the portable variant, unless --variant is given.",
		Example: `  suite check --all
  suite check histo --sanitize`,
	}
	o := flags.Defaults()
	o.Settings.NoSamples, o.Settings.Rounds = true, 1
	o.Selection = plan.Selection{Variant: "all", PreferSmall: true, Breadth: plan.Thorough}
	o.Register(cmd.Flags(), flags.Selecting|flags.Building|flags.Reporting|flags.Saving).AllowSeveralDevices()
	cmd.Flags().Lookup("full").Usage = "check every combination of the axes, and not the boundary sizes"
	edges := cmd.Flags().Bool("edges", false, "check only the plain case and the boundary sizes, not the axes")
	sanitize := cmd.Flags().Bool("sanitize", false, "run under Oclgrind, which finds data races, uninitialised reads and bad accesses")
	cmd.RunE = func(cmd *cobra.Command, names []string) (err error) {
		o.Selection.VariantUnasked = !cmd.Flags().Changed("variant")
		if *edges && o.Full {
			return errors.New("give --edges or --full, not both")
		}
		if *edges {
			o.Selection.Breadth = plan.Edges
		}
		if *sanitize {
			o.Selection.PortableBuiltins = o.Selection.VariantUnasked
			if o.Settings.Env, err = measure.SanitizerEnv(); err != nil {
				return err
			}
		}
		batch, err := open(cmd.Context(), a, o, names)
		if err != nil {
			return err
		}
		return Finish(cmd.Context(), a, o, batch, View{})
	}
	return cmd
}
