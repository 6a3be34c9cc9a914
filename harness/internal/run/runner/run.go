// Package runner is the parent process's side of a run: it starts a worker for each round and
// gathers the results. It never loads OpenCL, so no driver can take it down.
package runner

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
)

// A Run measures cases on one device.
type Run struct {
	// Untimed makes each round a check alone.
	Untimed bool
	// Unhashed saves the time of hashing the inputs, for cases that no result will keep.
	Unhashed bool
	// SaveTo is the folder for --save, or "".
	SaveTo string
	Tasks  []*Task

	header record.Result
}

// New prepares a run. version is the program's.
func New(version string, device record.Device, settings record.Settings, cases []plan.Case) *Run {
	run := &Run{header: record.Result{
		Format: record.Format, SuiteVersion: version, Started: time.Now().UTC().Truncate(time.Millisecond),
		Host:     record.Host{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: runtime.NumCPU(), Go: runtime.Version()},
		Settings: settings, Device: device,
	}}
	for _, c := range cases {
		found := c.Case
		found.Warnings, found.Rounds = append([]string{}, c.Warnings...), []record.Round{}
		run.Tasks = append(run.Tasks, &Task{Plan: c, Record: &found, run: run})
	}
	return run
}

// Result returns what has been measured so far. Cases that have had no round yet are only in its plan.
func (r *Run) Result() *record.Result {
	result := r.header
	result.Cases = []*record.Case{}
	for _, task := range r.Tasks {
		if task.Record.Status != "" {
			result.Cases = append(result.Cases, task.Record)
		}
		if task.Wants(result.Settings.Rounds) {
			result.Unfinished = true
		}
	}
	if result.Unfinished && !r.Untimed {
		for _, task := range r.Tasks {
			result.Plan = append(result.Plan, task.Plan.Planned())
		}
	}
	return &result
}

// An Observer hears of each round. An error from After ends the run.
type Observer struct {
	Before func(*Task)
	After  func(*Task) error
}

// Interleave brings every task that keeps passing up to a number of rounds. It gives each task one
// round in turn, so that a slow minute touches all of them a little. The tasks may belong to
// different runs. Every other round goes backwards, so that no task gains from always following
// the same one.
func Interleave(ctx context.Context, tasks []*Task, rounds int, observer Observer) error {
	for round := 1; round <= rounds; round++ {
		order := slices.All(tasks)
		if round%2 == 0 {
			order = slices.Backward(tasks)
		}
		for _, task := range order {
			if !task.Wants(round) {
				continue
			}
			if err := task.observedRound(ctx, task.partnerFor(round), observer); err != nil {
				return err
			}
		}
	}
	return nil
}

// observedRound gives the task a round, and its partner too unless that is nil.
func (t *Task) observedRound(ctx context.Context, partner *Task, observer Observer) error {
	observer.Before(t)
	if partner == nil {
		if err := t.Round(ctx); err != nil {
			return err
		}
		return observer.After(t)
	}
	if err := roundTogether(ctx, t, partner); err != nil {
		return err
	}
	return cmp.Or(observer.After(t), observer.After(partner))
}
