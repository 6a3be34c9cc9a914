package measure

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/sourcemap"
	"clsuite/internal/signals"
)

// A Runtime is a device, with the variables that a worker needs to find it.
type Runtime struct {
	Device record.Device
	Env    []string
}

// Sanitizer returns Oclgrind, with its detectors on.
func Sanitizer(ctx context.Context) (Runtime, error) {
	env, err := SanitizerEnvForReplay()
	if err != nil {
		return Runtime{}, err
	}
	listing, err := Devices(ctx, env)
	if err != nil {
		return Runtime{}, err
	}
	if at := slices.IndexFunc(listing.Devices, record.Device.Simulated); at >= 0 {
		return Runtime{listing.Devices[at], env}, nil
	}
	return Runtime{}, errors.New("the OpenCL loader does not find Oclgrind")
}

// Variables returns the runtime's own variables, after those of this process that may steer it.
func (r Runtime) Variables() (pairs []string) {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		isReplaced := slices.ContainsFunc(r.Env, func(own string) bool { return strings.HasPrefix(own, name+"=") })
		if steersRuntime.MatchString(name) && !isReplaced {
			pairs = append(pairs, pair)
		}
	}
	return append(pairs, r.Env...)
}

// A Probe runs one specimen after another on a runtime. It keeps its worker, since starting a runtime takes about as
// long as a small build. What the runtime compiles is cached in the probe's folder, and is removed when the worker
// ends.
type Probe struct {
	Runtime
	// Folder is the probe's own. It need not exist.
	Folder string
	// Timeout is the limit for a build or a launch that has none of its own.
	Timeout time.Duration
	// Slowest is the longest that a launch has taken, among those that ended in time.
	Slowest time.Duration

	seat seat
	runs int
}

// A Trial says how to run a specimen.
type Trial struct {
	specimen.Specimen
	// Env is added to the runtime's. A change in it costs a new worker.
	Env   []string
	Twice bool
	// Limit, if set, is the time for the launch, and BuildLimit that for starting and building.
	Limit, BuildLimit time.Duration
}

// An Observation is what came of a trial.
type Observation struct {
	protocol.Verdict
	specimen.Outcome
	// Built is set if the program was built.
	Built bool
	// Findings are Oclgrind's reports.
	Findings []record.Finding
	// Took is the time since the build.
	Took time.Duration
}

// Run returns an error if the trial was interrupted, or failed for a reason other than the specimen.
func (p *Probe) Run(ctx context.Context, t Trial) (o Observation, err error) {
	op := protocol.RunSpecimen{Path: filepath.Join(p.Folder, "specimen"), Twice: t.Twice}
	// Oclgrind's stderr would not tell which reports came before the worker's reply.
	log := filepath.Join(p.Folder, "oclgrind.log")
	var built time.Time
	w := Worker{
		Env:  slices.Concat(p.Env, t.Env, withoutCaches(p.Folder), []string{"OCLGRIND_LOG=" + log}),
		Case: protocol.Case{Device: p.Device}, Limit: cmp.Or(t.BuildLimit, p.Timeout), stays: true,
		Progress: func(message protocol.Message) time.Duration {
			if message != (protocol.Built{}) {
				return 0
			}
			o.Built, built = true, signals.Now()
			return cmp.Or(t.Limit, p.Timeout)
		},
	}
	if s := p.seat; s.process == nil || !s.process.waitsForRequest() || p.runs == mostCasesInWorker ||
		!slices.Equal(s.startedAs.Env, w.Env) {
		p.Close()
	}
	if err := errors.Join(os.MkdirAll(p.Folder, 0o700), specimen.Save(op.Path, t.Specimen)); err != nil {
		return o, err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	if p.Device.Simulated() {
		go stopAtFinding(running, log, stop)
	}
	p.runs++
	got := supervise(running, &p.seat, w, op)
	if o.Verdict = got.Verdict; o.Built && got.Ending != TimedOut {
		o.Took = signals.Since(built)
		p.Slowest = max(p.Slowest, o.Took)
	}
	if logged, _ := os.ReadFile(log); len(logged) > 0 && ctx.Err() == nil {
		o.Status, o.Findings = record.Wrong, findings(string(logged), sourcemap.Trace(t.Source))
		o.Message = cmp.Or(reports(o.Findings), string(logged))
		p.Close()
		return o, nil
	}
	if got.Err == nil && got.Status == record.Pass {
		o.Outcome, got.Err = specimen.Load[specimen.Outcome](op.Path)
	}
	return o, got.Err
}

// stopAtFinding spares Oclgrind the rest of a launch that has already failed, and that may never end.
func stopAtFinding(ctx context.Context, log string, stop func()) {
	const interval = 100 * time.Millisecond
	// One more interval lets Oclgrind finish the report that it has begun.
	for found := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		if found {
			stop()
		}
		info, err := os.Stat(log)
		found = err == nil && info.Size() > 0
	}
}

// Close ends the worker and empties the folder. The probe can be used again.
func (p *Probe) Close() {
	p.seat.vacate()
	p.runs = 0
	_ = os.RemoveAll(p.Folder)
}
