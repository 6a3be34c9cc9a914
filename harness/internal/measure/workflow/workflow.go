// Package workflow holds the steps that the measuring commands share: it plans cases, gets what they
// need, measures them and saves the results. It knows no flags, and prints nothing itself.
package workflow

import (
	"io/fs"
	"slices"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/parboil/store"
	"clsuite/harness/internal/record"
)

// A Workflow carries out one command.
type Workflow struct {
	// Builtin holds a folder for each built-in benchmark.
	Builtin fs.FS
	// HasDriver reports whether a benchmark's host driver is compiled in.
	HasDriver func(benchmark string) bool
	Host      *measure.Host
	// OpenStore returns the cache of Parboil's sets.
	OpenStore func() (*store.Store, error)
	// Say tells the user something at once.
	Say func(format string, args ...any)
	// Track starts to show the progress of a run or a check.
	Track func(record.Operation) Progress

	// warned holds the warnings that have been printed.
	warned []string
}

// A Request says what to measure, and how.
type Request struct {
	Selection plan.Selection
	Settings  record.Settings
	Labels    map[string]string
	Sources   store.Sources
	// SaveTo is the folder for the cases' buffers, or "".
	SaveTo string
	// Output is the result's file, or "" for a new name in ResultsFolder.
	Output string
	// InFolder makes Output a folder with a file for each device. A list of devices implies it.
	InFolder bool
}

// warnOnce prints a warning only once, however many cases or rounds give it.
func (w *Workflow) warnOnce(text string) {
	if !slices.Contains(w.warned, text) {
		w.warned = append(w.warned, text)
		w.Say("warning: %s", text)
	}
}
