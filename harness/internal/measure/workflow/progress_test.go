package workflow

import (
	"slices"
	"testing"

	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

type expectations struct {
	Progress
	heard [][2]int
}

func (e *expectations) Expect(fewest, most int) { e.heard = append(e.heard, [2]int{fewest, most}) }

func TestOneBarSpansAllBatchesAndItsEndOnlyComesNearer(t *testing.T) {
	bar, bars := new(expectations), 0
	w := Workflow{Track: func(record.Operation) Progress {
		bars++
		return bar
	}}
	m := w.NewMeasurement(record.Measuring, 28)
	var tasks []*measure.Task
	for range 3 {
		tasks = append(tasks, &measure.Task{Record: &record.Case{Status: record.Pass}})
	}
	// These are the batches of a comparison with a replay, in which one case after another is settled.
	for _, batch := range []struct{ tasks, rounds int }{{3, 1}, {1, 1}, {3, 7}, {2, 14}, {1, 28}} {
		m.expect(tasks[:batch.tasks], batch.rounds)
		m.progress.done += roundsLeft(tasks[:batch.tasks], batch.rounds)
		for _, task := range tasks[:batch.tasks] {
			task.Record.Rounds = make([]record.Round, batch.rounds)
		}
	}
	if want := [][2]int{{3, 84}, {3, 84}, {21, 84}, {35, 63}, {49, 49}}; bars != 1 || !slices.Equal(bar.heard, want) {
		t.Errorf("%d bars expected %v", bars, bar.heard)
	}
}
