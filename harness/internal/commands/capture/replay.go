package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

// A replay finds out whether a folder passes, and which of its buffers the kernel only writes.
type replay struct {
	*folder.Folder
	app      *commands.App
	settings record.Settings
	// elsewhere is set if the device of the settings is not the program's device.
	elsewhere bool
	saveTo    string
	messages  []string
	// took is the time of the first round, which also compiles.
	took time.Duration
}

var errNoOutput = errors.New("it changed no buffer, so there is nothing to check: --launch picks another launch")

// moveTo makes the replays use a runtime, and returns it.
func (r *replay) moveTo(runtime Runtime) Runtime {
	r.settings.Env, r.settings.Device = runtime.Env, runtime.Device
	if r.elsewhere = runtime.Device == ""; r.elsewhere {
		r.say("it is replayed on the default device, since suite does not see the program's (%s; %s)", r.Launch.Device, r.Launch.Platform)
	}
	return runtime
}

// run leaves the folder in its final form. It returns an error if that is no benchmark.
func (r *replay) run(ctx context.Context) (status Status, err error) {
	defer os.RemoveAll(r.saveTo)
	status, err = r.judge(ctx)
	if r.Exact = false; ctx.Err() != nil && r.hasOutput() {
		status, r.messages, err = Unchecked, nil, nil
	}
	if err != nil {
		return "", err
	}
	return status, r.Save()
}

func (r *replay) hasOutput() bool {
	return slices.ContainsFunc(r.Buffers, func(b *folder.Buffer) bool { return b.Role != folder.Input })
}

func (r *replay) judge(ctx context.Context) (Status, error) {
	var last *record.Case
	if r.hasOutput() {
		var err error
		if last, err = r.reproduce(ctx); err != nil {
			return "", err
		}
		if last.Status != record.Pass {
			return r.fail(last), nil
		}
	}
	// A probe that passes is a check of the folder as it then stands.
	last, err := r.findOutputs(ctx, last)
	if err == nil && !r.hasOutput() {
		err = errNoOutput
	}
	if err == nil && last == nil {
		last, err = r.round(ctx, "", 0)
	}
	if err != nil {
		return "", err
	}
	if last.Status != record.Pass {
		return r.fail(last), nil
	}
	return Captured, nil
}

func (r *replay) fail(c *record.Case) Status {
	if c.Status == record.Wrong && r.Launch.Varies != nil {
		r.say("that is past the tolerance, so the folder gives %q. To leave an output unchecked, put scratch = true in place of its expect_file and tolerance", c.Status)
		return Varies
	}
	r.say("its replay gives %s: %s", c.Status, c.Message)
	// Another device's verdict says nothing of the folder.
	if r.elsewhere {
		return Unchecked
	}
	return Fails
}

func (r *replay) say(format string, args ...any) {
	r.messages = append(r.messages, fmt.Sprintf(format, args...))
}

// round saves the folder and checks it. saveTo, if set, gets the buffers as for --save, and a timeout of 0 is the
// user's own. The error is the disk's, or an interruption.
func (r *replay) round(ctx context.Context, saveTo string, timeout time.Duration) (*record.Case, error) {
	// A name would win over a folder.
	dir, err := filepath.Abs(r.Dir)
	if err := cmp.Or(ctx.Err(), r.Save(), err); err != nil {
		return nil, err
	}
	request := &workflow.Request{Selection: plan.Selection{Names: []string{dir}}, Settings: r.settings, SaveTo: saveTo}
	request.Settings.Timeout = cmp.Or(timeout, r.settings.Timeout)
	began := signals.Now()
	run, err := r.app.Prepare(ctx, request)
	if err == nil {
		run.Purpose = measure.ForTrial
		err = run.Tasks[0].Round(ctx)
	}
	if r.took = cmp.Or(r.took, signals.Since(began)); err != nil {
		return &record.Case{Status: record.Error, Message: err.Error()}, ctx.Err()
	}
	return run.Tasks[0].Record, ctx.Err()
}

// reproduce asks first for the recording's very bits, so that no tolerance hides an output that varies.
func (r *replay) reproduce(ctx context.Context) (*record.Case, error) {
	r.Exact = true
	exact, err := r.round(ctx, "", 0)
	if err == nil && exact.Status == record.Wrong {
		err = r.explain(ctx, exact)
	}
	if r.Exact = false; err != nil || exact.Status != record.Wrong {
		return exact, err
	}
	return r.round(ctx, "", 0)
}

// explain tells an output that varies from one that is steady and not the recording's, by keeping the
// outputs of more rounds. A round with a wrong execution keeps that one's.
func (r *replay) explain(ctx context.Context, first *record.Case) error {
	const rounds = 3
	var kept []string
	unsteady := first.Check.WrongExecutions < first.Check.Executions
	for i := range rounds {
		saveTo := filepath.Join(r.saveTo, fmt.Sprint(i))
		found, err := r.round(ctx, saveTo, 0)
		if err != nil {
			return err
		}
		kept = append(kept, filepath.Join(saveTo, found.ID, "output"))
		unsteady = unsteady || found.Check.WrongExecutions < found.Check.Executions
	}
	var steady []string
	for _, b := range r.Buffers {
		if b.Role == folder.Input {
			continue
		}
		var fromRecording, fromFirst, elements int
		for _, dir := range kept {
			// A round that crashed has kept nothing, and counts as no difference.
			own := filepath.Join(dir, b.Name+".npy")
			differing, all, _ := b.Differences(own, "")
			others, _, _ := b.Differences(own, filepath.Join(kept[0], b.Name+".npy"))
			fromRecording, fromFirst, elements = max(fromRecording, differing), max(fromFirst, others), max(elements, all)
		}
		switch {
		case fromRecording == 0:
		case fromFirst > 0 || unsteady:
			r.Launch.Varies = append(r.Launch.Varies, b.Name)
			r.say("%s differs from run to run, in up to %d of %d elements", b.Name, max(fromRecording, fromFirst), elements)
		default:
			steady = append(steady, b.Name)
		}
	}
	switch {
	case steady != nil && !r.elsewhere:
		r.say("%s is the same in every replay, and not what the program got: the kernel may have a race, or read what is not among its arguments", strings.Join(steady, ", "))
	case unsteady && r.Launch.Varies == nil:
		r.say("one replay in many differs from the others: %s", first.Message)
	}
	return nil
}

// findOutputs poisons in turn each buffer that the kernel may fill. If the folder still passes, the
// buffer's old contents are of no use, and may even hold the answer. It returns the check of the folder as
// it leaves it, or nil if there was none.
func (r *replay) findOutputs(ctx context.Context, exact *record.Case) (last *record.Case, err error) {
	changedNothing := exact == nil
	for _, b := range r.Buffers {
		was := b.Role
		if was == folder.Input && !b.OnlyWrites && (!changedNothing || !b.MayWrite) {
			continue
		}
		b.Role = folder.Output
		// Poison may be taken for the length of a loop.
		found, err := r.round(ctx, "", 3*cmp.Or(r.took, 20*time.Second)+10*time.Second)
		if err == nil && found.Status == record.Pass {
			last = found
			continue
		}
		if b.Role = was; err != nil {
			return nil, err
		}
	}
	return last, nil
}
