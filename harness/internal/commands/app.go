// Package commands holds what all commands share. Each command is a package below this one, which
// declares its flags, plans its work, judges the outcome and describes it as a document.
package commands

import (
	"fmt"
	"io"
	"io/fs"
	"slices"

	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/doc/progress"
	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/parboil/store"
	"clsuite/harness/internal/record"
)

// An App is what every command works with.
type App struct {
	*workflow.Workflow
	Stdout, Stderr io.Writer
}

// NewApp returns the App of a program with these built-in benchmarks. Close its Host after the command.
func NewApp(builtin fs.FS, hasDriver func(benchmark string) bool, version string, stdout, stderr io.Writer) *App {
	a := &App{Stdout: stdout, Stderr: stderr}
	a.Workflow = &workflow.Workflow{
		Builtin: builtin, HasDriver: hasDriver, Host: measure.NewHost(version), OpenStore: a.openStore, Say: a.say,
		Track: func(operation record.Operation) workflow.Progress {
			if operation == record.Checking {
				return progress.NewRoundsBar(stderr, "cases are checked")
			}
			return progress.NewRoundsBar(stderr, "rounds are over")
		},
	}
	return a
}

func (a *App) say(format string, args ...any) {
	fmt.Fprintln(a.Stderr, "suite:", doc.Printable(fmt.Sprintf(format, args...)))
}

// WarnOfDisagreement speaks up for a result in which a case's time and its samples disagree, as they
// do after an edit of only one.
func (a *App) WarnOfDisagreement(result *record.Result, path string) {
	odd := slices.DeleteFunc(slices.Clone(result.Cases), func(c *record.Case) bool { return c.Disagreement() == "" })
	if len(odd) == 0 {
		return
	}
	var others string
	if len(odd) > 1 {
		others = fmt.Sprintf(", and so for %d more cases", len(odd)-1)
	}
	a.say("warning: %s: %s: %s%s", path, odd[0].ID, odd[0].Disagreement(), others)
}

func (a *App) openStore() (*store.Store, error) {
	root, err := cache.Root()
	if err != nil {
		return nil, err
	}
	opened := store.New(root, catalogue.Parboil(), a.say)
	show := progress.DownloadLog
	if doc.IsTerminal(a.Stderr) {
		show = progress.DownloadBar
	}
	opened.Progress = func(name string, size int64) (func(int64), func()) { return show(a.Stderr, name, size) }
	return opened, nil
}
