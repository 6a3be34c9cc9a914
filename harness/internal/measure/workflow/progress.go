package workflow

import (
	"context"
	"maps"
	"slices"
	"sync"

	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

// Progress shows how a measurement stands.
type Progress interface {
	// Expect gives the fewest and the most rounds that there will have been in the end.
	Expect(fewest, most int)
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

// A Measurement takes rounds in batches under one progress bar, and saves the files as it goes.
type Measurement struct {
	progress *tracker
	files    []*ResultFile
	// mostRounds is the most that a task may get, and latest is what the latest batch asked for.
	mostRounds, latest int
	// unsettled holds the tasks that may get more rounds.
	unsettled map[*measure.Task]bool
}

// NewMeasurement starts the bar, which stays until End.
func (w *Workflow) NewMeasurement(operation record.Operation, mostRounds int, files ...*ResultFile) *Measurement {
	if operation == record.Checking {
		mostRounds = 1
	}
	return &Measurement{progress: w.newTracker(operation), files: files, mostRounds: mostRounds}
}

// Rounds returns the function that takes a batch.
func (m *Measurement) Rounds(ctx context.Context) measure.Rounds {
	return func(tasks []*measure.Task, rounds int) error {
		m.expect(tasks, rounds)
		return m.progress.measure(ctx, "", tasks, rounds, m.files...)
	}
}

// expect makes room on the bar for all the rounds that may follow, so that it need not go back for a later batch.
// A batch that asks for more rounds than the last one has settled the tasks that it leaves out.
func (m *Measurement) expect(tasks []*measure.Task, rounds int) {
	if rounds > m.latest {
		m.latest, m.unsettled = rounds, map[*measure.Task]bool{}
	}
	for _, task := range tasks {
		m.unsettled[task] = true
	}
	done, possible := m.progress.done, roundsLeft(slices.Collect(maps.Keys(m.unsettled)), max(rounds, m.mostRounds))
	m.progress.bar.Expect(done+roundsLeft(tasks, rounds), done+possible)
}

// End wipes the bar.
func (m *Measurement) End() { m.progress.bar.End() }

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

func (w *Workflow) newTracker(operation record.Operation) *tracker {
	return &tracker{Workflow: w, bar: w.Track(operation), shown: map[*measure.Task]record.Status{}}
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
