package report

import (
	"slices"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// A stageBar splits a case's time among its stages.
type stageBar struct {
	ID       string
	Segments []segment
}

type segment struct {
	Name, Time string
	Width      percent
	Colour     int
}

// StageBars has a bar for each case with several stages.
func (r *run) StageBars() (bars []stageBar) {
	for _, c := range r.Cases {
		stages := slices.DeleteFunc(slices.Clone(c.Stages), func(s record.Stage) bool { return s.NS < 1 || s.Bytes > 0 })
		if len(stages) < 2 {
			continue
		}
		bar, total := stageBar{ID: c.ID}, 0.0
		for _, stage := range stages {
			total += stage.NS
		}
		for i, stage := range stages {
			bar.Segments = append(bar.Segments, segment{stage.Name, units.Time(stage.NS), percent(100 * (stage.NS / total)), 1 + i%colours})
		}
		bars = append(bars, bar)
	}
	return bars
}
