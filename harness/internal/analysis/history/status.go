package history

import (
	"slices"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/record"
)

// A track is one case on one device, across all its series.
type track struct {
	id     string
	points []Point
	// series is that of the last point.
	series *Series
	// gone is set if the case should have run again since its last point.
	gone bool
}

func (d *Device) gatherTracks() {
	byID := map[string]*track{}
	for _, s := range d.Series {
		if byID[s.ID] == nil {
			byID[s.ID] = &track{id: s.ID}
			d.tracks = append(d.tracks, byID[s.ID])
		}
		t := byID[s.ID]
		if t.series == nil || s.Points[len(s.Points)-1].Night > t.series.Points[len(t.series.Points)-1].Night {
			t.series = s
		}
		t.points = append(t.points, s.Points...)
	}
	for _, t := range d.tracks {
		slices.SortFunc(t.points, func(a, b Point) int { return a.Night - b.Night })
	}
}

func (t *track) last() Point { return t.points[len(t.points)-1] }

// findFailures follows each case's status, across all its series. A skip counts as a failure only if the
// case gave an answer before. A case that has failed alike since the first night has not changed.
func (d *Device) findFailures() (changes, flakes []*Change) {
	for _, t := range d.tracks {
		id, nights := t.id, t.points
		worsenings, lasting := t.worsenings()
		var found []*Change
		var failure *Change
		was := Point{Night: nights[0].Night - 1, Status: record.Skipped}
		for i, p := range nights {
			flaked := failure != nil && failure.Night == was.Night && i > 1 && nights[i-2].Status == record.Pass
			switch {
			case p.Night == 0:
			case p.Status != record.Pass && was.Status == record.Pass,
				p.Status.Failed() && !was.Status.Failed() && failure == nil:
				failure = t.failure(was, p)
				found = append(found, failure)
			case p.Status == record.Pass && flaked:
				found, flakes, failure = found[:len(found)-1], append(flakes, failure), nil
			case p.Status == record.Pass && (failure != nil || was.Status.Failed()):
				found, failure = append(found, &Change{ID: id, Kind: Fixed, Night: p.Night, before: was.Night}), nil
			}
			was = p
		}
		if failure != nil {
			lasting = append(lasting, failure)
		}
		for _, c := range lasting {
			c.InForce = d.isCurrent(was.Night) || !t.gone && !d.gone
		}
		found = append(found, worsenings...)
		t.series.Changes, changes = append(t.series.Changes, found...), append(changes, found...)
	}
	return changes, flakes
}

func (t *track) failure(was, now Point) *Change {
	return &Change{
		ID: t.id, Kind: Failed, Status: now.Status, Message: now.measured.Message, Night: now.Night, before: was.Night,
	}
}

// worsenings finds the nights on which a failure became a worse one, and those of them that no later night has undone.
func (t *track) worsenings() (all, lasting []*Change) {
	milder := map[*Change]*record.Case{}
	for i, p := range t.points[1:] {
		was, count := t.points[i], len(lasting)
		lasting = slices.DeleteFunc(lasting, func(c *Change) bool {
			return compare.MilderFailure(milder[c], p.measured) == ""
		})
		// The way back to an earlier failure is no new one.
		if len(lasting) == count && compare.MilderFailure(was.measured, p.measured) != "" {
			c := t.failure(was, p)
			all, lasting, milder[c] = append(all, c), append(lasting, c), was.measured
		}
	}
	return all, lasting
}
