package cli

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/scaffold"
	"clsuite/harness/internal/output/units"

	"github.com/spf13/cobra"
)

func (a *app) newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Write a small benchmark to start from",
		Long:  "Write a small benchmark to start from. It passes as it stands, and no file is ever overwritten.",
		Example: `  suite new saxpy && suite run saxpy
  suite new benchmarks/blur --go`,
		Args: oneArgument,
	}
	withDriver := cmd.Flags().Bool("go", false, "give it a driver and a reference in Go")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		library, err := manifest.Discover(a.builtin, nil)
		if err != nil {
			return err
		}
		dir := filepath.Clean(args[0])
		name, err := scaffold.Name(dir)
		if err != nil {
			return err
		}
		// Under a built-in benchmark's name, the folder would get that one's driver.
		if builtin, err := library.Find(name); err == nil && builtin.Dir == "" {
			name = "my-" + name
			if filepath.Base(dir) == dir {
				dir = "./" + dir
			}
		}
		paths, err := scaffold.Write(dir, name, *withDriver)
		if err != nil {
			return err
		}
		for _, path := range paths {
			fmt.Fprintln(a.stdout, units.Text(path))
		}
		a.say("try it: suite run %s", shellWord(dir))
		return nil
	}
	return cmd
}

var plainWord = regexp.MustCompile(`^[\w./][\w./+-]*$`)

// shellWord quotes a path, if need be, for a command that the user may paste.
func shellWord(path string) string {
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
