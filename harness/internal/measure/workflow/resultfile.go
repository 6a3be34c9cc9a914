package workflow

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/bench/snapshot"
	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

// ResultsFolder holds the results that were given no name.
const ResultsFolder = "results"

// A ResultFile is where a run is saved as it goes.
type ResultFile struct {
	Run *measure.Run
	// Path is "" for a run that is not kept.
	Path string
	// Replay, if set, returns what a baseline's kernels have measured beside the run's.
	Replay func() *record.Replay

	// kernels is the archive from which the run can be replayed. It is nil for a check, and once it is saved.
	kernels []byte
	// earlier is the result that this one replaces, or nil.
	earlier *earlier
	// streams is set while the result waits for the end of the run, because it goes to a pipe or a device.
	streams bool
	// unsaved is set while the file lacks a round.
	unsaved bool
	last    lastWrite
	// err is from the latest write. The run goes on after it, so that the table is still printed.
	err error
}

// A lastWrite decides when the next write is due. Each write stores the whole result, so saving a large result after
// every round would take time quadratic in the run's length.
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

// NewResultFile makes sure, before anything is measured, that the result can be written, is no other run's, and
// replaces nothing that it must not.
func (w *Workflow) NewResultFile(run *measure.Run, to Destination) (f *ResultFile, err error) {
	if f = (&ResultFile{Run: run, Path: to.Path, streams: target.IsStream(to.Path)}); to.Path == "" {
		return f, nil
	}
	if f.earlier, err = to.claim(run.Result()); err != nil {
		return nil, to.explain(err)
	}
	if f.streams {
		return f, nil
	}
	if file := atomicfile.Target(to.Path); w.Host.Presence.Announce(filepath.Dir(file), filepath.Base(file)) {
		return nil, to.explain(errors.New("another run is writing to it"))
	}
	if run.Operation() != record.Measuring {
		return f, nil
	}
	cases := make([]plan.Case, len(run.Tasks))
	for i, task := range run.Tasks {
		cases[i] = task.Plan
	}
	f.kernels, err = snapshot.Pack(cases)
	return f, err
}

// NewResultPath has a random part, which keeps apart two runs that start in the same second.
func NewResultPath() string {
	name := time.Now().UTC().Format("2006-01-02T150405Z-") + strings.ToLower(rand.Text()[:6])
	return filepath.Join(ResultsFolder, name+".json")
}

// update takes note of a round, and saves the result if that is due.
func (f *ResultFile) update(caseEnded bool) {
	f.unsaved = f.Path != ""
	if f.last.due(time.Now(), caseEnded) {
		f.flush()
	}
}

// Save writes the result as it stands.
func (f *ResultFile) Save() error {
	f.unsaved = f.Path != ""
	f.flush()
	return f.err
}

// flush writes the result if the file lacks a round. An earlier result stays until the run has found something.
func (f *ResultFile) flush() {
	if !f.unsaved || f.streams {
		return
	}
	// A pipe may never be read.
	if !target.IsStream(f.Path) {
		defer signals.Hold()()
	}
	result := f.Result()
	if f.earlier != nil && len(result.Cases) == 0 {
		return
	}
	start := time.Now()
	if f.err = f.prepareToWrite(); f.err == nil {
		f.err = result.Write(f.Path)
	}
	f.unsaved, f.last.ended, f.last.took = f.err != nil, time.Now(), time.Since(start)
	if info, err := os.Stat(f.Path); err == nil {
		f.last.bytes = info.Size()
	}
}

// prepareToWrite keeps the earlier result, and then writes the kernels beside the new one. It does each once.
func (f *ResultFile) prepareToWrite() error {
	if f.earlier != nil {
		if err := f.earlier.keep(); err != nil {
			return err
		}
	}
	if f.kernels == nil {
		return nil
	}
	path := snapshot.PathFor(f.Path)
	if err := target.Write(path, f.kernels); err != nil {
		return fmt.Errorf("cannot write the run's kernels to %s: %w", path, err)
	}
	f.kernels = nil
	return nil
}

func (f *ResultFile) close(say func(format string, args ...any)) error {
	f.streams = false
	f.flush()
	switch {
	case f.err != nil:
		return f.err
	case f.last.ended.IsZero(), target.IsStream(f.Path):
		return nil
	case len(f.Run.Result().Plan) > 0 && f.Run.Result().Settings.Pairing == "":
		say(`the result so far is in %s: "%s" finishes it`, f.Path, resumeCommand(f.Path, f.Run.Result()))
	default:
		say("the result is in %s", f.Path)
	}
	if f.earlier == nil {
		return nil
	}
	return f.earlier.settle(f.Result(), say)
}

// Result returns what has been measured so far.
func (f *ResultFile) Result() *record.Result {
	result := f.Run.Result()
	if f.Replay != nil {
		result.Replay = f.Replay()
	}
	return result
}
