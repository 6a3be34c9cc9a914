package measure

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"
)

// Export writes a reproducer into an empty folder. Call it after a round, which fits the case to the device.
// Of a case with a failing piece, it writes that piece alone.
func (t *Task) Export(ctx context.Context, folder string) error {
	w, secondInput, err := t.exporter()
	if err != nil {
		return err
	}
	return Supervise(ctx, w, protocol.Export{Folder: folder, SecondInput: secondInput}).Failure()
}

// Unroll returns what Export would write as a sequence of launches. It leaves a file in the scratch folder.
func (t *Task) Unroll(ctx context.Context, scratch string) (specimen.Sequence, error) {
	w, secondInput, err := t.exporter()
	op := protocol.Unroll{Path: filepath.Join(scratch, "sequence"), SecondInput: secondInput}
	if w.Case.MostBytes = specimen.MostBytes; err == nil {
		err = Supervise(ctx, w, op).Failure()
	}
	if err != nil {
		return specimen.Sequence{}, err
	}
	return specimen.Load[specimen.Sequence](op.Path)
}

// exporter describes a worker that writes the case out. secondInput is the number of the second input that failed, or
// 0.
func (t *Task) exporter() (w Worker, secondInput int, err error) {
	if t.failingPiece != nil {
		return t.failingPiece.exporter()
	}
	if t.Plan.DriverFailure != "" {
		return w, 0, errors.New(t.Plan.DriverFailure)
	}
	if t.Plan.Of.Reference != "" && t.answers.Path == "" {
		return w, 0, errors.New("its expected outputs are not known, since its reference gave none")
	}
	w = t.Worker()
	// --timeout may be short for the sake of a kernel that hangs.
	w.Limit = 30 * time.Minute
	if check := t.Record.Check; check.SecondInput == record.SecondFailed {
		secondInput = check.SecondInputs
	}
	return w, secondInput, nil
}

// ExportKernels writes the program that the case would build into an empty folder. It runs nothing.
func (t *Task) ExportKernels(ctx context.Context, folder string) (protocol.Verdict, error) {
	switch {
	case t.Plan.Lacking != "":
		return lacking(t.Plan), nil
	case t.Plan.DriverFailure != "":
		return protocol.Verdict{}, errors.New(t.Plan.DriverFailure)
	}
	got := Supervise(ctx, t.Worker(), protocol.ExportKernels{Folder: folder})
	if got.Status == record.Skipped {
		return got.Verdict, nil
	}
	return got.Verdict, got.Failure()
}

// exportAdvice is the last line of a failure's message.
func (t *Task) exportAdvice() string {
	s, c := t.run.header.Settings, t.Plan
	if t.run.Purpose == ForExport || t.run.Purpose == ForTrial || c.Of == nil {
		return ""
	}
	if t.Record.Check.SecondInput == record.Remembered {
		// A reproducer only checks answers, and these answers were right, so it would show nothing.
		return ""
	}
	words := []string{"suite", "export", c.ID}
	flag := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+name+"="+value)
			}
		}
	}
	flag("benchmarks", s.Benchmarks...)
	if c.BenchmarkPath != "" && !slices.Contains(s.Benchmarks, filepath.Dir(c.BenchmarkPath)) &&
		!slices.Contains(s.Benchmarks, c.BenchmarkPath) {
		flag("benchmarks", fromHere(c.BenchmarkPath))
	}
	flag("dataset", fromHere(c.DatasetPath))
	for _, name := range s.Defines.Names() {
		flag("define", name+"="+record.FormatValue(s.Defines[name]))
	}
	flag("build-options", s.BuildOpts)
	flag("seed", strconv.Itoa(s.Seed))
	flag("tuned", fromHere(s.Tuned))
	if c.ReferenceDevice != nil {
		flag("reference-device", strconv.Itoa(c.ReferenceDevice.Index))
	}
	// A fault that Oclgrind found is exported for the default device, and not for Oclgrind.
	var env []string
	if !t.run.header.Device.Simulated() {
		flag("device", s.Device)
		env = s.Env
	}
	return record.ReproducerAdvice + shell.WithVariables(env, record.IsHarmless, shell.JoinForResult(words...)) + " -o DIR"
}

// fromHere shortens a path that lies under the working directory.
func fromHere(path string) string {
	here, _ := os.Getwd()
	if rest, under := strings.CutPrefix(path, here+string(filepath.Separator)); under {
		return "./" + rest
	}
	return path
}
