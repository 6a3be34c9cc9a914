package blame

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/tomlfile"
)

// A side is a device on which launches are replayed.
type side struct {
	*workflow.Target
	measure.Replayer
	app *commands.App
	// workers describes one for each kernel, by its folder. Only the manifest changes from launch to launch.
	workers map[string]measure.Worker
	// refusesVendorOptions is set once a build with an option such as -cl-nv-verbose has failed.
	refusesVendorOptions bool
}

func openSide(ctx context.Context, a *commands.App, settings record.Settings) (*side, error) {
	target, err := a.OneTarget(ctx, &workflow.Request{Settings: settings}, "")
	if err != nil {
		return nil, err
	}
	return &side{Target: target, app: a, workers: map[string]measure.Worker{}}, nil
}

// switches returns the side's K=V pairs that change how a runtime works, and not which one is loaded.
func (s *side) switches() []string {
	pairs := slices.DeleteFunc(measure.Runtime{Env: s.Settings.Env}.Variables(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !measure.SteersRuntime(name) || strings.HasPrefix(name, "OCL_ICD_")
	})
	slices.Sort(pairs)
	return pairs
}

// outputs hold the contents of a launch's output buffers, by their names.
type outputs map[string][]byte

// A replay has outputs if the kernel ran to its end.
type replay struct {
	protocol.Verdict
	outputs outputs
	// findings are Oclgrind's.
	findings []record.Finding
}

// replay runs a launch once. adapt, if set, changes the worker's case or limits.
func (s *side) replay(ctx context.Context, launch *folder.Folder, adapt func(*measure.Worker)) replay {
	failed := func(err error) replay {
		return replay{Verdict: protocol.Verdict{Status: record.Error, Message: err.Error()}}
	}
	staged, remove, err := launch.Stage()
	defer remove()
	if err != nil {
		return failed(err)
	}
	w, err := s.worker(ctx, staged)
	if err != nil {
		return failed(err)
	}
	if adapt != nil {
		adapt(&w)
	}
	dir, err := os.MkdirTemp(launch.Dir, "outputs-")
	if err != nil {
		return failed(err)
	}
	defer os.RemoveAll(dir)
	got := s.Replay(ctx, w, protocol.Replay{Folder: dir})
	if rest, dropped := folder.WithoutVendorOptions(w.Case.BuildOptions); got.Status == record.BuildError && dropped != nil {
		s.refusesVendorOptions, w.Case.BuildOptions = true, rest
		got = s.Replay(ctx, w, protocol.Replay{Folder: dir})
	}
	if got.Err != nil {
		return failed(got.Err)
	}
	r := replay{Verdict: got.Verdict, outputs: outputs{}}
	if got.Status != record.Pass {
		return replay{Verdict: got.Verdict, findings: got.Findings}
	}
	for _, b := range launch.Outputs() {
		if r.outputs[b.Name], err = os.ReadFile(filepath.Join(dir, b.Name)); err != nil {
			return failed(err)
		}
	}
	return r
}

// worker plans a kernel's case at its first launch.
func (s *side) worker(ctx context.Context, staged tomlfile.File) (measure.Worker, error) {
	dir := filepath.Dir(staged.Name)
	w, planned := s.workers[dir]
	if !planned {
		selection := s.Selection
		selection.Names = []string{dir}
		cases, err := selection.Cases(s.Library, s.Device)
		if err != nil {
			return w, err
		}
		if cases[0].Lacking != "" {
			return w, errors.New("the device lacks " + cases[0].Lacking)
		}
		run, err := s.app.NewRun(ctx, s.Target, cases)
		if err != nil {
			return w, err
		}
		w = run.Tasks[0].Worker()
		s.workers[dir] = w
	}
	if w.Case.Manifest = &staged; s.refusesVendorOptions {
		w.Case.BuildOptions, _ = folder.WithoutVendorOptions(w.Case.BuildOptions)
	}
	return w, nil
}
