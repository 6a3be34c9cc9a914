package cli

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"clsuite/harness/internal/runner"
)

const resultsFolder = "results"

// A resultFile is where a run is saved as it goes.
type resultFile struct {
	run *runner.Run
	// path is "" for a run that is not kept.
	path    string
	written bool
	// err is from the latest write. The run goes on after it, so that the table is still printed.
	err error
}

// newResultFile makes sure, before anything is measured, that path can be written. Without a path
// it takes a new name in ./results/ if keep is set.
func newResultFile(run *runner.Run, path string, keep bool) (*resultFile, error) {
	if path == "" && !keep {
		return &resultFile{}, nil
	}
	if path == "" {
		path = newResultPath(run)
	}
	if err := checkWritable(path); err != nil {
		return nil, fmt.Errorf("cannot write the result to %s: %w", path, err)
	}
	return &resultFile{run: run, path: path}, nil
}

// newResultPath has a random part, which keeps apart two runs that start in the same second.
func newResultPath(run *runner.Run) string {
	name := run.Result().Started.Format("2006-01-02T150405Z-") + strings.ToLower(rand.Text()[:6]) + ".json"
	return filepath.Join(resultsFolder, name)
}

// checkWritable tries a file beside path, and leaves an earlier result there untouched.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("it is not a regular file")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	trial, err := os.CreateTemp(filepath.Dir(path), ".suite-*")
	if err != nil {
		return err
	}
	defer os.Remove(trial.Name())
	defer trial.Close()
	_, err = trial.Write(make([]byte, 64<<10))
	return err
}

func (f *resultFile) save() {
	if f.path != "" {
		f.err = f.run.Result().Write(f.path)
		f.written = f.written || f.err == nil
	}
}

// closeResultFile tells the user where the result is, or returns why it is not there.
func (a *app) closeResultFile(f *resultFile) error {
	if f.written && f.err == nil {
		a.say("the result is in %s", f.path)
	}
	return f.err
}
