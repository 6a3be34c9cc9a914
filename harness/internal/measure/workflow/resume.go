package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"
)

// Resume plans the rest of the run whose result was read from path. Unless the request names another
// device than the result's settings do, it looks for the same card, whose index may have changed.
func (w *Workflow) Resume(ctx context.Context, was *record.Result, path string, r *Request) (*ResultFile, error) {
	if was.IsBurn() {
		return nil, fmt.Errorf("cannot resume %s: it is a burn, whose card has cooled since: start another", path)
	}
	run, err := w.planAgain(ctx, was, r)
	if err == nil {
		err = run.Resume(ctx, was)
	}
	if err == nil && len(was.Device.Libraries) > 0 {
		if change := record.RuntimeChange(was, run.Result()); change != "" {
			err = errors.New(change)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot resume %s: %w", path, err)
	}
	to := Destination{Path: cmp.Or(r.Output, path), Chosen: r.InFolder}
	if to.continues = target.Same(path, to.Path); !to.continues {
		to.Inputs = []string{path}
	}
	file, err := w.NewResultFile(run, to)
	if err != nil {
		return nil, err
	}
	// A new file lacks the resumed rounds, even if there is none to add.
	file.unsaved = !to.continues
	return file, nil
}

// resumeCommand returns the command that finishes this process's own result. It names again the folders, the
// defines and the options that a result alone cannot pass on.
func resumeCommand(path string, result *record.Result) string {
	isOutside := func(folder string) bool { return folder != "" && CheckRecordedPath(folder, "benchmarks") != nil }
	folders := slices.Clone(result.Settings.Benchmarks)
	for _, planned := range result.Plan {
		own := planned.BenchmarkPath
		if isOutside(own) && !slices.Contains(folders, own) && !slices.Contains(folders, filepath.Dir(own)) {
			folders = append(folders, own)
		}
	}
	words := []string{"suite run --resume", shell.Path(path)}
	if slices.ContainsFunc(folders, isOutside) {
		for _, folder := range folders {
			words = append(words, shell.Join("--benchmarks="+folder))
		}
	}
	if options := result.Settings.BuildOpts; CheckRecordedOptions(options) != nil {
		words = append(words, shell.Join("--build-options="+options))
	}
	for _, name := range result.Settings.Defines.Names() {
		if value := result.Settings.Defines[name]; IsSource(value) {
			words = append(words, shell.Join("--define="+name+"="+record.FormatValue(value)))
		}
	}
	return strings.Join(words, " ")
}

// planAgain plans every case of a result, including those that had no round yet.
func (w *Workflow) planAgain(ctx context.Context, was *record.Result, r *Request) (*measure.Run, error) {
	wanted := was.Cases
	if was.Unfinished {
		wanted = nil
		for _, planned := range was.Plan {
			wanted = append(wanted, planned.Case())
		}
	}
	if len(wanted) == 0 {
		return nil, errors.New(`it lists no planned case; an interrupted "suite check" has to start again`)
	}
	var card string
	if r.Settings.Device == was.Settings.Device {
		card = was.Device.Card().ID()
	}
	t, err := w.OneTarget(ctx, r, card)
	if err != nil {
		return nil, err
	}
	cases := make([]plan.Case, len(wanted))
	for i, c := range wanted {
		if cases[i], err = t.Again(c); err != nil {
			return nil, err
		}
	}
	return w.NewRun(ctx, t, cases)
}
