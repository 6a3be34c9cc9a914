package cli

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/harness/internal/fileio/lock"
	"clsuite/harness/internal/run/runner"
)

const resultsFolder = "results"

// A resultFile is where a run is saved as it goes.
type resultFile struct {
	run *runner.Run
	// path is "" for a run that is not kept.
	path string
	// unsaved is set while the file lacks a round.
	unsaved bool
	last    lastWrite
	// err is from the latest write. The run goes on after it, so that the table is still printed.
	err error
}

// A lastWrite decides when the next one is due. Each writes the whole result, so saving a large one
// after every round would take time in the square of the run's length.
type lastWrite struct {
	ended time.Time
	took  time.Duration
	bytes int64
}

func (w lastWrite) due(now time.Time, caseEnded bool) bool {
	const (
		cheapAfterRound = 256 << 10
		cheapAfterCase  = 8 << 20
		// Past those sizes, a run measures this many times as long as it writes.
		workPerWrite = 30
	)
	return w.bytes <= cheapAfterRound || caseEnded && w.bytes <= cheapAfterCase || now.Sub(w.ended) >= workPerWrite*w.took
}

// newResultFile makes sure, before anything is measured, that path can be written and is no other
// run's. Without a path it takes a new name in ./results/ if keep is set.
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
	if target := atomicfile.Target(path); lock.Contested(filepath.Dir(target), filepath.Base(target)) {
		return nil, fmt.Errorf("cannot write the result to %s: another run is writing to it", path)
	}
	return &resultFile{run: run, path: path}, nil
}

// newResultPath has a random part, which keeps apart two runs that start in the same second.
func newResultPath(run *runner.Run) string {
	name := run.Result().Started.Format("2006-01-02T150405Z-") + strings.ToLower(rand.Text()[:6]) + ".json"
	return filepath.Join(resultsFolder, name)
}

// checkWritable asks for room for a usual result.
func checkWritable(path string) error { return atomicfile.Check(path, 64<<10) }

// update takes note of a round, and saves the result if that is due.
func (f *resultFile) update(caseEnded bool) {
	f.unsaved = f.path != ""
	if f.last.due(time.Now(), caseEnded) {
		f.save()
	}
}

func (f *resultFile) save() {
	if !f.unsaved {
		return
	}
	start := time.Now()
	f.err = f.run.Result().Write(f.path)
	f.unsaved, f.last.ended, f.last.took = f.err != nil, time.Now(), time.Since(start)
	if info, err := os.Stat(f.path); err == nil {
		f.last.bytes = info.Size()
	}
}

// closeResultFile tells the user where the result is, or why it is not there.
func (a *app) closeResultFile(f *resultFile) error {
	f.save()
	switch {
	case f.err != nil:
		return f.err
	case f.last.ended.IsZero():
	case len(f.run.Result().Plan) > 0 && f.run.Result().Settings.Pairing == "":
		a.say("the result so far is in %s: give that to \"suite run --resume\" to finish it", f.path)
	default:
		a.say("the result is in %s", f.path)
	}
	return nil
}
