package cli

import (
	"errors"
	"fmt"

	"clsuite/internal/suggest"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// oneArgument is cobra.ExactArgs(1), with a message that shows what is wanted.
func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one argument, not %d: %s", len(args), cmd.UseLine())
	}
	return nil
}

// explainFlag answers a mistyped flag with the nearest valid one.
func explainFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, "--"+flag.Name)
		}
	})
	return suggest.Unknown("flag", "--"+unknown.GetSpecifiedName(), names)
}

// requireSubcommand makes a mistyped subcommand an error, where cobra would print help and succeed.
func requireSubcommand(group *cobra.Command) {
	group.Args = cobra.ArbitraryArgs
	group.RunE = func(group *cobra.Command, args []string) error {
		if len(args) == 0 {
			return group.Help()
		}
		var names []string
		for _, cmd := range group.Commands() {
			if !cmd.Hidden {
				names = append(names, cmd.Name())
			}
		}
		return suggest.Unknown("command", args[0], names)
	}
}

// acceptOffline gives --offline to the commands that never connect, so that a script can pass it to all.
func acceptOffline(group *cobra.Command) {
	for _, cmd := range group.Commands() {
		if cmd.Flags().Lookup("offline") == nil {
			cmd.Flags().Bool("offline", false, "")
			cmd.Flags().Lookup("offline").Hidden = true
		}
		acceptOffline(cmd)
	}
}
