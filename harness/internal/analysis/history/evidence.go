package history

import (
	"cmp"
	"fmt"
	"slices"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// weigh lists every case that each device has had, with a finding from its latest result and its changes in force.
func (h *History) weigh(o Options) *evidence.Ledger {
	var ledger evidence.Ledger
	for _, d := range h.Devices {
		subject := func(id string) string {
			if len(h.Devices) > 1 {
				return id + " on " + d.Name
			}
			return id
		}
		for _, e := range d.Events {
			for _, c := range e.Changes {
				if c.InForce {
					finding, reason := findingOf(c, e.Night)
					ledger.Enter(subject(c.ID), finding, reason)
				}
			}
		}
		for _, t := range d.tracks {
			if !d.gone && !t.gone {
				finding, reason := d.latestFinding(t, o)
				ledger.Enter(subject(t.id), finding, reason)
			}
		}
	}
	h.enterTooShort(&ledger, o)
	for _, file := range h.Misdated {
		ledger.Enter(file, evidence.Unproven, `its date cannot be right: correct its "started", or remove it`)
	}
	for _, file := range o.Damaged {
		ledger.Enter(file, evidence.Unproven, "it is damaged, and may be the latest result: measure again")
	}
	return &ledger
}

// enterTooShort keeps a history from passing while none of its cases has results enough to show a change. Beside a case
// that has, a case with fewer results has only been added.
func (h *History) enterTooShort(ledger *evidence.Ledger, o Options) {
	lacks := map[*Device]string{}
	for _, d := range h.Devices {
		for _, t := range d.tracks {
			if d.gone || t.gone || t.last().Status != record.Pass || d.Nights[t.last().Night].Started.Before(o.Since) {
				continue
			}
			if lacks[d] = t.tooShort(); lacks[d] == "" {
				return
			}
		}
	}
	for _, d := range h.Devices {
		if lacks[d] != "" {
			ledger.Enter(d.Name, evidence.Unproven, lacks[d])
		}
	}
}

// tooShort says why a case's results are too few to show a change, or returns "".
func (t *track) tooShort() string {
	switch timed := len(timedAmong(t.points)); {
	case timed > 0 && timed < leastResults:
		return fmt.Sprintf(`it takes %d results to find a change of time, and "suite compare" judges two`, leastResults)
	case len(t.points) == 1:
		return "it takes 2 results to find a change"
	}
	return ""
}

func findingOf(c *Change, on *Night) (finding evidence.Finding, reason string) {
	switch {
	case c.Kind == Slower, c.Kind == LessAccurate:
		return evidence.Slower, ""
	case c.Kind == Unfinished && len(on.result.NotBegun()) == 0:
		return evidence.Unproven, on.File + ` was cut short: "suite run --resume" finishes it`
	}
	return evidence.Failed, c.Remark()
}

// latestFinding judges a case's latest result by itself.
func (d *Device) latestFinding(t *track, o Options) (finding evidence.Finding, reason string) {
	last := t.last()
	night := d.Nights[last.Night]
	accepted := night.Started.Before(o.Since)
	mostRounds := slices.MaxFunc(t.points, func(a, b Point) int { return a.rounds - b.rounds }).rounds
	switch {
	case last.Status == record.Unchecked && !accepted:
		return evidence.Failed, last.measured.Message
	case last.Status != record.Pass:
		// A new failure is reported as a change, and any other is a known failure.
		return evidence.Skipped, ""
	case accepted || night.result.Unfinished:
		return evidence.Good, ""
	case len(night.burnDoubts) > 0:
		return evidence.Unproven, "in " + night.File + ", " + night.burnDoubts[0]
	case last.NS == 0 && !night.statusesOnly, d.lacksTimes(t, o):
		return evidence.Unproven, fmt.Sprintf("%s has no usable %s time for it: measure it again alone",
			night.File, cmp.Or(o.Metric, record.KernelTime))
	case last.NS > 0 && last.rounds < min(night.result.Settings.Rounds, mostRounds):
		return evidence.Unproven, night.File + " lacks some of its rounds: measure it again"
	case isFarOff(t):
		return evidence.Unproven, "it took over 10× its usual time in " + night.File + ": measure it again"
	}
	if first := t.slowerSeriesStart(); first != nil && !d.Nights[first.Night].Started.Before(o.Since) {
		return evidence.Unproven, "its input, cache mode or timing method differs since " + d.Nights[first.Night].File +
			", and it takes over twice as long: give --since to accept that"
	}
	return evidence.Good, ""
}

// slowerSeriesStart returns the first point of the case's latest series, if that series has replaced an earlier
// one and takes over twice as long. No step can be found between two series, so a regression could hide there.
func (t *track) slowerSeriesStart() *Point {
	const factor = 2
	points, timed := t.series.timed(), timedAmong(t.points)
	earlier := len(timed) - len(points)
	// Two series that alternate have not replaced each other.
	if len(points) == 0 || earlier == 0 || timed[earlier].Night != points[0].Night {
		return nil
	}
	if points[len(points)-1].Level > factor*timed[earlier-1].NS {
		return points[0]
	}
	return nil
}

// lacksTimes reports whether a case that used to be timed is now only checked.
func (d *Device) lacksTimes(t *track, o Options) bool {
	var timed rhythm
	for _, p := range t.points {
		// A night on which the case failed is no gap in its times.
		if p.NS > 0 || p.Status != record.Pass && timed != nil {
			timed = append(timed, d.moment(p.Night))
		}
	}
	if t.last().NS > 0 || timed == nil {
		return false
	}
	firstUntimed := d.Nights[timed[len(timed)-1].place+1]
	return timed.overdue(d.moment(len(d.Nights)-1), o.Now) && !firstUntimed.Started.Before(o.Since)
}

// isFarOff reports whether the latest time is so long that it raises a doubt, though one night makes no change point.
func isFarOff(t *track) bool {
	const hugeFactor = 10
	points := t.series.timed()
	if t.last().NS == 0 {
		return false
	}
	last := points[len(points)-1]
	var usual []float64
	for _, p := range points[:len(points)-1] {
		if p.Level == last.Level {
			usual = append(usual, p.NS)
		}
	}
	return len(usual) > 0 && last.NS > hugeFactor*stats.LowQuantile(usual, 0.5)
}
