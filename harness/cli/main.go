// Package cli is the entry point of suite. It lists the commands, and turns their outcome into an exit code.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"clsuite/harness"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/burn"
	"clsuite/harness/internal/commands/capture"
	"clsuite/harness/internal/commands/compare"
	"clsuite/harness/internal/commands/datasets"
	"clsuite/harness/internal/commands/devices"
	"clsuite/harness/internal/commands/export"
	"clsuite/harness/internal/commands/export/reduce"
	"clsuite/harness/internal/commands/flags"
	"clsuite/harness/internal/commands/fleet"
	"clsuite/harness/internal/commands/history"
	"clsuite/harness/internal/commands/list"
	"clsuite/harness/internal/commands/newbenchmark"
	"clsuite/harness/internal/commands/report"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/commands/tune"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/worker"
	"clsuite/internal/signals"

	"github.com/spf13/cobra"
)

var allCommands = []func(*commands.App) *cobra.Command{
	devices.Command, list.Command, run.Command, run.CheckCommand, compare.Command, compare.ABCommand,
	report.Command, history.Command, export.Command, fleet.Command, burn.Command, tune.Command,
	newbenchmark.Command, capture.Command, datasets.Command,
}

// Main runs the command that args give, and returns its exit code. builtin holds a folder for each
// benchmark, and drivers has their drivers by name.
//
// Workers are new processes of the same executable, which must hand its arguments to Main.
func Main(builtin fs.FS, drivers map[string]harness.Driver, args []string, stdout, stderr io.Writer) int {
	// A terminal stays as it is, to be known as one.
	if !doc.IsTerminal(stderr) {
		stderr = &lockedWriter{Writer: stderr}
	}
	output := &checkedWriter{Writer: stdout}
	if !doc.IsTerminal(stdout) {
		stdout = output
	}
	a := commands.NewApp(builtin, func(name string) bool { return drivers[name] != nil }, version(), stdout, stderr)
	if len(args) == 1 && args[0] == protocol.Command {
		return exit(a, worker.Serve(drivers, os.Stdin, stdout))
	}
	if len(args) == 2 && args[0] == reduce.AskCommand {
		return exit(a, reduce.Ask(args[1]))
	}
	defer a.Host.Close()
	ctx, stop := signals.Notify(context.Background())
	defer stop()
	// Ctrl-C then ends the process at once, should it still be busy.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })

	root := newRoot(a, builtin)
	root.SetArgs(append([]string{}, args...))
	var cmd *cobra.Command
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		cmd, err = root.ExecuteContextC(ctx)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		signals.AwaitHolds(done)
		a.Say("interrupted")
		return int(commands.ExitInterrupted)
	}
	if output.err != nil && (err == nil || errors.As(err, new(commands.ExitCode))) {
		err = fmt.Errorf("cannot write the output: %w", output.err)
	}
	// A mistyped flag keeps those after it from being parsed.
	if bisect := cmd.Flags().Lookup("bisect"); bisect != nil && (bisect.Value.String() == "true" || slices.Contains(args, "--bisect")) {
		err = compare.Untestable(a, err)
	}
	return exit(a, err)
}

// Commands returns the tree of commands for a program that documents them. Only Main can run them.
func Commands(builtin fs.FS) *cobra.Command {
	return newRoot(commands.NewApp(builtin, nil, version(), io.Discard, io.Discard), builtin)
}

func newRoot(a *commands.App, builtin fs.FS) *cobra.Command {
	root := &cobra.Command{
		Use:   "suite",
		Short: "Run, check and time OpenCL benchmarks",
		Long:  "Run, check and time OpenCL benchmarks.\nA time is reported only for a right answer, and a change only when it is real.",
		Example: `  suite run histo
  suite run --all -o baseline.json
  suite compare baseline.json`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,

		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return flags.Complete(cmd.Flags(), a.Say) },
	}
	for _, command := range allCommands {
		root.AddCommand(command(a))
	}
	root.SetFlagErrorFunc(explainFlag)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	acceptOffline(root)
	addCompletion(root, builtin)
	return root
}

// A checkedWriter remembers its first error, so that no table is lost unnoticed.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	written, err := w.Writer.Write(data)
	w.err = cmp.Or(w.err, err)
	return written, err
}

// Unwrap gives a program that suite starts the file itself.
func (w *checkedWriter) Unwrap() io.Writer { return w.Writer }

// A lockedWriter takes messages and the log of progress, which come from different goroutines.
type lockedWriter struct {
	io.Writer
	sync.Mutex
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	return w.Writer.Write(data)
}

func exit(a *commands.App, err error) int {
	var code commands.ExitCode
	if err != nil && !errors.As(err, &code) {
		a.Say("%v", err)
		code = commands.ExitBadInput
	}
	return int(code)
}
