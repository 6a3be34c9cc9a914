package history

import (
	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/record"
)

// findAccuracyChanges follows each case's errors in ULP, separately for each input. Each night is compared with the
// first night after the latest change, so that small steps add up.
func (d *Device) findAccuracyChanges(threshold float64) (changes []*Change) {
	for _, t := range d.tracks {
		latest, level := map[string]Point{}, map[string]*record.Case{}
		// lost holds the errors from before each loss of accuracy.
		lost := map[*Change]*record.Case{}
		for _, p := range t.points {
			if !p.measured.HasAccuracy() {
				continue
			}
			input := p.measured.InputSHA256
			verdict, figures := compare.AccuracyChange(level[input], p.measured, threshold)
			if verdict != "" {
				c := &Change{ID: t.id, Kind: MoreAccurate, Message: figures, Night: p.Night, before: latest[input].Night}
				if verdict == compare.LessAccurate {
					c.Kind, lost[c] = LessAccurate, level[input]
				}
				t.series.Changes, changes = append(t.series.Changes, c), append(changes, c)
			}
			if latest[input] = p; verdict != "" || level[input] == nil {
				level[input] = p.measured
			}
			for c, before := range lost {
				if before.InputSHA256 != input {
					continue
				}
				if verdict, _ := compare.AccuracyChange(before, p.measured, threshold); verdict != compare.LessAccurate {
					delete(lost, c)
				}
			}
		}
		for c, before := range lost {
			c.InForce = d.isCurrent(latest[before.InputSHA256].Night)
		}
	}
	return changes
}
