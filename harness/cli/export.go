package cli

import (
	"errors"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/output/terminal"

	"github.com/spf13/cobra"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export CASE-ID|NAME|DIR -o DIR",
		Short: "Write one case as a reproducer in plain C",
		Long: "Write one case as a reproducer that needs only a C compiler and the OpenCL headers: the source as it is built,\n" +
			"the options, the inputs, the expected outputs, a host program and a Makefile. The case may fail, crash or not build.",
		Example: `  suite export histo/cpu/small -o histo-bug && make -C histo-bug run
  suite export ./my-kernel --param n=1000 --build-options -cl-fast-relaxed-math -o bug`,
		Args: oneArgument,
	}
	o := newOptions()
	o.untimed, o.settings.Rounds, o.selection.Breadth = true, 1, plan.Plain
	o.selectionFlags(cmd.Flags())
	o.workerFlags(cmd.Flags())
	for _, many := range []string{"all", "full", "case", "skip"} {
		cmd.Flags().Lookup(many).Hidden = true
	}
	cmd.Flags().StringVarP(&o.output, "output", "o", "", "write the reproducer to `DIR`, which must be new or empty")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if o.selection.Names = names; o.output == "" {
			return errors.New("give -o with a folder for the reproducer")
		}
		request, err := o.request()
		if err != nil {
			return err
		}
		result, err := a.workflow.Export(cmd.Context(), request)
		if err != nil {
			return err
		}
		terminal.Result(a.stdout, result, false)
		a.say(`the reproducer is in %s: "make run" there builds and checks it`, o.output)
		return nil
	}
	return cmd
}
