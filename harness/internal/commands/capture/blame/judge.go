// Package blame replays each of a program's launches on a reference runtime, from the inputs that the launch really
// had. It finds the launches whose outputs differ by more than rounding and the order of atomics can explain.
package blame

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/record"
)

// A Verdict says how a launch's outputs compare with the reference's.
type Verdict int

// The verdicts.
const (
	Same Verdict = iota
	Rounding
	// Order is for a difference that the order of atomic operations explains.
	Order
	Differs
	verdicts
)

// Findings sum up one kernel's launches.
type Findings struct {
	// Counts has the launches that were judged, by their verdict.
	Counts [verdicts]int
	// Obstacle says why the first of the other launches was not judged, if it reached the judge.
	Obstacle string
	// First is the earliest launch that differs, or nil.
	First *Difference
}

// Judged counts the launches that have a verdict.
func (f Findings) Judged() (count int) {
	for _, launches := range f.Counts {
		count += launches
	}
	return count
}

// A Difference is a launch that differs, and has a folder with the reference's outputs.
type Difference struct {
	// Launch counts the kernel's launches, and Order those of all wanted kernels, both from 1.
	Launch, Order int
	Folder        string
	// Messages describe the wrong values, and then the likelier cause.
	Messages []string
}

// A Host is the capture for which a judge works.
type Host interface {
	// SettingsFor returns those of a worker on the device where a launch ran, or nil.
	SettingsFor(context.Context, spool.Kernel, *spool.Launch) *record.Settings
	// NewFolder makes the folder for a kernel.
	NewFolder(kernel string) (string, error)
}

// A Judge empties a spool's queue.
type Judge struct {
	app     *commands.App
	host    Host
	queue   *spool.Queue
	scratch string

	reference *side
	// tested has a side for each device that the program used, once a launch there was in doubt.
	tested  map[string]*side
	kernels map[string]*kernel
	// OnItself is set if the program ran a launch on the reference's own device and runtime.
	// Unchanged is set if no variable that is known to steer that runtime differed either.
	OnItself, Unchanged bool
}

// A kernel holds what stays the same from one of its launches to the next.
type kernel struct {
	Findings
	spool.Kernel
	// program is the folder in which the launches are staged, without any launch's data.
	program *folder.Folder
	// failures counts the latest replays on the reference, if they all failed.
	failures int
	// useless names the probes that failed on this kernel.
	useless map[string]bool
}

// New opens the reference, and makes the layer record every launch.
func New(ctx context.Context, a *commands.App, host Host, s spool.Spool, reference record.Settings) (j *Judge, err error) {
	j = &Judge{app: a, host: host, scratch: filepath.Join(s.Dir, "staged"), tested: map[string]*side{}, kernels: map[string]*kernel{}}
	if j.reference, err = openSide(ctx, a, reference); err != nil {
		return nil, fmt.Errorf("the reference: %w", err)
	}
	j.queue, err = s.OpenQueue(ctx)
	return j, err
}

// Reference returns the reference's device.
func (j *Judge) Reference() record.Device { return j.reference.Device }

// Findings returns those of the kernel with a key. Call it after Run.
func (j *Judge) Findings(key string) Findings {
	if k := j.kernels[key]; k != nil {
		return k.Findings
	}
	return Findings{}
}

// Run judges launches until the program has ended and the queue is empty, or until ctx ends.
func (j *Judge) Run(ctx context.Context, programEnded <-chan struct{}) error {
	const poll = 5 * time.Millisecond
	defer j.close()
	for ended := false; ctx.Err() == nil; {
		entries, err := j.queue.Waiting()
		if err != nil {
			return err
		}
		for _, e := range entries {
			if j.judge(ctx, e); ctx.Err() != nil {
				return nil
			}
			if err := j.queue.Drop(e); err != nil {
				return err
			}
		}
		if ended {
			break
		}
		select {
		case <-programEnded:
			ended = true
		case <-time.After(poll):
		}
	}
	return nil
}

func (j *Judge) close() {
	j.queue.Close()
	j.reference.Dismiss()
	for _, s := range j.tested {
		if s != nil {
			s.Dismiss()
		}
	}
}

func (j *Judge) judge(ctx context.Context, e spool.Entry) {
	k := j.kernels[e.Kernel.Key]
	if k == nil {
		k = &kernel{Kernel: e.Kernel, useless: map[string]bool{}}
		j.kernels[k.Key] = k
	}
	// Each failure costs a worker, and perhaps a whole timeout.
	if mostFailures := 3; k.failures >= mostFailures {
		return
	}
	in, err := j.begin(ctx, k, e)
	var verdict Verdict
	if err == nil {
		verdict, err = in.verdict(ctx)
	}
	if err == nil && verdict == Differs && (k.First == nil || int(e.Order) < k.First.Order) {
		if k.First == nil {
			j.app.Say("launch %d of %s differs from the reference", in.launch.Launch.Launch, k.Name)
		}
		in.keep(ctx, int(e.Order))
	}
	switch {
	case err == nil:
		k.Counts[verdict]++
	case ctx.Err() == nil && k.Obstacle == "":
		k.Obstacle = err.Error()
	}
}

// begin replays a launch on the reference.
func (j *Judge) begin(ctx context.Context, k *kernel, e spool.Entry) (*inquiry, error) {
	recorded, err := e.Kernel.Read()
	if err != nil {
		return nil, err
	}
	if k.program == nil {
		if j.ranOnReference(ctx, k, recorded) {
			j.OnItself = true
			j.Unchanged = j.Unchanged || slices.Equal(j.testedSide(ctx, k, recorded).switches(), j.reference.switches())
		}
		dir := filepath.Join(j.scratch, "kernel-"+k.Key)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		first, err := folder.New(dir, k.Kernel, recorded)
		if err != nil {
			return nil, err
		}
		k.program = first.WithoutLaunch()
	}
	launch, err := k.program.Another(recorded)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	right := j.reference.replay(ctx, launch, nil)
	if k.failures++; right.Status == record.Pass || right.Status == record.Skipped {
		k.failures = 0
	}
	if right.Status != record.Pass {
		return nil, fmt.Errorf("on the reference, launch %d gives %s: %s", recorded.Launch, right.Status, right.Message)
	}
	return newInquiry(j, k, launch, right.outputs, time.Since(began)), nil
}

// ranOnReference tells two builds of a runtime apart by their libraries, and two cards of one model by their index.
func (j *Judge) ranOnReference(ctx context.Context, k *kernel, launch *spool.Launch) bool {
	reference := j.reference.Device
	if strings.TrimSpace(launch.DriverVersion) != strings.TrimSpace(reference.DriverVersion) {
		return false
	}
	tested := j.testedSide(ctx, k, launch)
	return tested != nil && tested.Device.Index == reference.Index && tested.Device.RuntimeLibrary == reference.RuntimeLibrary
}

// testedSide returns the side on which the program ran a launch, or nil if that cannot be reached.
func (j *Judge) testedSide(ctx context.Context, k *kernel, launch *spool.Launch) *side {
	settings := j.host.SettingsFor(ctx, k.Kernel, launch)
	if settings == nil {
		return nil
	}
	key := fmt.Sprintf("%q %q", settings.Device, settings.Env)
	if _, tried := j.tested[key]; !tried {
		j.tested[key], _ = openSide(ctx, j.app, *settings)
	}
	return j.tested[key]
}
