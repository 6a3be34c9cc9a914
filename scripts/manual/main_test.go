package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"clsuite/benchmarks"
	"clsuite/harness/cli"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestEachPageHasItsCommandsHelpWordForWord(t *testing.T) {
	folder := t.TempDir()
	if err := write(folder, "1.0"); err != nil {
		t.Fatal(err)
	}
	roff := regexp.MustCompile(`\\f[BIRP]|\\&|(?m)^\.\w+$|[\\\s]`)
	plain := func(text string) string { return roff.ReplaceAllString(text, "") }
	for queue := []*cobra.Command{cli.Commands(benchmarks.Files)}; len(queue) > 0; queue = queue[1:] {
		cmd := queue[0]
		if !cmd.IsAvailableCommand() {
			continue
		}
		queue = append(queue, cmd.Commands()...)
		page, err := os.ReadFile(filepath.Join(folder, "man1", strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1"))
		if err != nil {
			t.Fatal(err)
		}
		texts := []string{cmd.Use, cmd.Short, cmd.Example}
		// Cobra's own help for completion is Markdown already.
		if !strings.Contains(cmd.CommandPath(), "completion") {
			texts = append(texts, cmd.Long)
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if _, usage := pflag.UnquoteUsage(flag); !flag.Hidden {
				texts = append(texts, "--"+flag.Name, usage)
			}
		})
		for _, text := range texts {
			if !strings.Contains(plain(string(page)), plain(text)) {
				t.Errorf("the page of %s lacks %q", cmd.CommandPath(), text)
			}
		}
	}
}
