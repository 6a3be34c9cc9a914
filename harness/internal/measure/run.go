// Package measure is the parent process's side of a run: it gives each round to a worker and gathers the results. It
// never loads OpenCL, so no OpenCL driver can crash it.
package measure

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"clsuite/harness/internal/analysis/rated"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
)

// A Purpose says what a run's findings are for.
type Purpose int

// The purposes.
const (
	// ForResult is the purpose of a run that the user asked for.
	ForResult Purpose = iota
	// ForReplay runs a baseline's kernels again. Bad input fails only its own case, because an old
	// manifest may name a data file that has gone.
	ForReplay
	// ForTrial tries cases that no result will keep, such as the candidates of "suite tune". Their inputs
	// are not hashed, and bad input fails only its own case.
	ForTrial
	// ForExport checks a case before it is exported, so a failure does not advise "suite export".
	ForExport
)

// A Run carries out its settings' operation on the cases of one device.
type Run struct {
	Purpose Purpose
	// MostTimeouts, if set, is the number of timeouts in a row after which the device counts as hung,
	// and the remaining cases are not tried.
	MostTimeouts int
	// SaveTo is the folder for --save, or "".
	SaveTo string
	Labels map[string]string
	Tasks  []*Task

	host   *Host
	header record.Result
	// caches holds the variables that direct the workers' kernel caches. No result records them.
	caches []string
	// telemetry guards the header's telemetry, since tasks may have their rounds at once.
	telemetry sync.Mutex
	// timeouts counts the latest consecutive rounds that ran out of time.
	timeouts atomic.Int32
}

// NewRun prepares a run.
func (h *Host) NewRun(device record.Device, settings record.Settings, cases []plan.Case) *Run {
	device.Libraries = withHashes(device.Libraries)
	run := &Run{host: h, caches: ownCaches(device.Libraries, slices.Concat(os.Environ(), settings.Env))}
	if settings.Operation() != record.Measuring {
		device.Libraries, device.RuntimeLibrary = nil, ""
	}
	run.header = record.Result{
		Format: record.Format, SuiteVersion: h.version, Started: time.Now().UTC().Truncate(time.Millisecond),
		Host: describeHost(), Settings: settings, Device: device,
	}
	return run.with(cases)
}

// TrialChecks prepares a check of some cases that no result will keep, on the run's device and with its settings.
func (r *Run) TrialChecks(cases []plan.Case) *Run {
	run := r.like()
	settings := &run.header.Settings
	run.Purpose, settings.NoSamples, settings.Burn, settings.Compile = ForTrial, true, 0, false
	return run.with(cases)
}

// like returns a run without tasks, whose workers start as this one's do.
func (r *Run) like() *Run {
	return &Run{Purpose: r.Purpose, host: r.host, header: r.header, caches: r.caches}
}

func (r *Run) with(cases []plan.Case) *Run {
	for _, c := range cases {
		found := unmeasured(c)
		r.Tasks = append(r.Tasks, &Task{Plan: c, Record: &found, run: r})
	}
	return r
}

// Operation returns what the run does with its cases.
func (r *Run) Operation() record.Operation { return r.header.Settings.Operation() }

func unmeasured(c plan.Case) record.Case {
	found := c.Case
	found.Notes = slices.Clone(c.Notes)
	found.Warnings, found.Rounds = append([]string{}, c.Warnings...), []record.Round{}
	return found
}

// Result returns what has been measured so far. Cases that have had no round yet are only in its plan.
func (r *Run) Result() *record.Result {
	result := r.header
	result.Settings.Env = concealed(result.Settings.Env)
	result.Rated = rated.Derive(result.Device, result.Telemetry)
	result.Labels, result.Cases = r.Labels, []*record.Case{}
	for _, task := range r.Tasks {
		if task.Record.Status != "" {
			result.Cases = append(result.Cases, task.Record)
		}
		result.Unfinished = result.Unfinished || !task.finished()
	}
	if result.Unfinished && r.Operation() == record.Measuring {
		for _, task := range r.Tasks {
			result.Plan = append(result.Plan, task.Plan.Planned())
		}
	}
	return &result
}

// Records returns the tasks' records, also of those that have had no round.
func (r *Run) Records() (cases []*record.Case) {
	for _, task := range r.Tasks {
		cases = append(cases, task.Record)
	}
	return cases
}
