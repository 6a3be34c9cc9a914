// Manual writes suite's man pages and shell completions from its commands, for scripts/release.
//
// Usage: manual DIR VERSION
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"clsuite/benchmarks"
	"clsuite/harness/cli"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: manual DIR VERSION")
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func write(folder, version string) error {
	pages := filepath.Join(folder, "man1")
	if err := os.MkdirAll(pages, 0o777); err != nil {
		return err
	}
	root := cli.Commands(benchmarks.Files)
	toMarkdown(root)
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(folder, "suite.bash"), true),
		root.GenZshCompletionFile(filepath.Join(folder, "suite.zsh")),
		root.GenFishCompletionFile(filepath.Join(folder, "suite.fish"), true),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "clsuite " + version, Manual: "clsuite"}, pages),
	)
}

var markup = regexp.MustCompile("[][\\\\*_<>&~`]")

// toMarkdown prepares the help for cobra, which takes it for Markdown.
func toMarkdown(cmd *cobra.Command) {
	escape := func(text string) string { return markup.ReplaceAllString(text, `\$0`) }
	cmd.DisableAutoGenTag = true
	cmd.Use, cmd.Short, cmd.Long = escape(cmd.Use), escape(cmd.Short), escape(cmd.Long)
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		// Cobra writes the default after "=", where a reader expects the name of the value.
		name, usage := pflag.UnquoteUsage(flag)
		if flag.Usage = escape(usage); !isZero.MatchString(flag.DefValue) {
			flag.Usage += " (default " + escape(flag.DefValue) + ")"
		}
		if name != "" {
			flag.DefValue = escape(strings.ToUpper(name))
		}
	})
	for _, sub := range cmd.Commands() {
		toMarkdown(sub)
	}
}

var isZero = regexp.MustCompile(`^(|0|0s|false|\[\])$`)
