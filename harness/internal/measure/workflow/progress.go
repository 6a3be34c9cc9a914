package workflow

import (
	"context"
	"slices"
	"sync"

	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

// Progress shows how a measurement stands.
type Progress interface {
	// Begin names the case whose round starts.
	Begin(id string)
	// Done gives the count of the rounds that are over.
	Done(rounds int)
	// Row leaves a line above the bar.
	Row(line string)
	// Clear wipes the bar to make room for a message, and End wipes it for good.
	Clear()
	End()
}

// Rounds returns the function that measures tasks under a progress bar, and saves the files as it goes.
func (w *Workflow) Rounds(ctx context.Context, files ...*ResultFile) measure.Rounds {
	return func(tasks []*measure.Task, rounds int) error {
		progress := w.newTracker(roundsLeft(tasks, rounds))
		defer progress.bar.End()
		return progress.measure(ctx, "", tasks, rounds, files...)
	}
}

// A tracker is one progress bar for the rounds of all devices.
type tracker struct {
	*Workflow
	mutex sync.Mutex
	bar   Progress
	done  int
	// row is Batch.Row, and shown has the status in each task's latest row.
	row   func(id string, c *record.Case) string
	shown map[*measure.Task]record.Status
}

func (w *Workflow) newTracker(rounds int) *tracker {
	return &tracker{Workflow: w, bar: w.Track(rounds), shown: map[*measure.Task]record.Status{}}
}

// measure brings tasks up to a number of rounds. Its warnings begin with subject.
func (t *tracker) measure(ctx context.Context, subject string, tasks []*measure.Task, rounds int, files ...*ResultFile) error {
	// Whatever is printed next may end the process, if its reader has gone.
	for _, file := range files {
		defer file.flush()
	}
	left := roundsLeft(tasks, rounds)
	return measure.Interleave(ctx, tasks, measure.Schedule{
		Rounds: rounds,
		Before: func(task *measure.Task) {
			t.mutex.Lock()
			defer t.mutex.Unlock()
			t.bar.Begin(task.Plan.ID)
		},
		After: func(task *measure.Task) {
			for _, file := range files {
				if file.update(!task.Wants(rounds)); file.err != nil {
					t.warn(subject, file.err.Error()+"; the run goes on")
				}
			}
			if task.Shared {
				t.warn(subject, "another run of suite is using the same device")
			}
			t.show(subject, task)
			before := left
			left = roundsLeft(tasks, rounds)
			t.advance(before - left)
		},
	})
}

func (t *tracker) show(subject string, task *measure.Task) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if c := task.Record; t.row != nil && t.shown[task] != c.Status {
		t.shown[task] = c.Status
		t.bar.Row(t.row(subject+c.ID, c))
	}
}

func (t *tracker) advance(rounds int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.done += rounds
	t.bar.Done(t.done)
}

func (t *tracker) warn(subject, text string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !slices.Contains(t.warned, subject+text) {
		t.warned = append(t.warned, subject+text)
		t.bar.Clear()
		t.Say("%swarning: %s", subject, text)
	}
}

func roundsLeft(tasks []*measure.Task, rounds int) (count int) {
	for _, task := range tasks {
		if task.Wants(rounds) {
			count += rounds - len(task.Record.Rounds)
		}
	}
	return count
}
