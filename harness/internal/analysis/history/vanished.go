package history

import (
	"fmt"
	"slices"
	"time"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

const (
	oneDay = 24 * time.Hour
	week   = 7 * oneDay
	month  = 30 * oneDay
	year   = 365 * oneDay
)

// A moment is a result's index in a sequence of results, and its start time.
type moment struct {
	place int
	at    time.Time
}

// A rhythm holds the moments at which a case or a device was seen, which predict its next appearance. Not everything is
// in every result: a night may run two commands, and a long case may run once a week.
type rhythm []moment

// usualGap returns the 90th percentile of the gaps between appearances, as a number of results and as a time. Something
// that was seen only once is taken to be nightly, and its number of results is 0.
func (r rhythm) usualGap() (places int, duration time.Duration) {
	if len(r) < 2 {
		return 0, oneDay
	}
	const share = 0.9
	var steps, waits []float64
	for i := 1; i < len(r); i++ {
		steps, waits = append(steps, float64(r[i].place-r[i-1].place)), append(waits, float64(r[i].at.Sub(r[i-1].at)))
	}
	return int(stats.LowQuantile(steps, share)), time.Duration(stats.LowQuantile(waits, share))
}

// overdue reports whether another appearance should have come by the latest moment. It uses the time as well as the
// number of results, because a night's second result may be lost.
func (r rhythm) overdue(latest moment, now time.Time) bool {
	const stagger = 6 * time.Hour
	last := r[len(r)-1]
	places, duration := r.usualGap()
	if places > 0 && latest.place-last.place >= places && !r.isTooEarly(latest.at) {
		return true
	}
	due := last.at.Add(duration)
	return duration >= 2*stagger && !latest.at.Before(due.Add(-stagger)) && (now.IsZero() || !now.Before(due))
}

// isTooEarly reports whether less than half of even the shortest gap has passed. A result that early comes from a newly
// added command or machine, and does not show that anything has vanished.
func (r rhythm) isTooEarly(at time.Time) bool {
	waited := at.Sub(r[len(r)-1].at)
	for i := 1; i < len(r); i++ {
		if 2*waited >= r[i].at.Sub(r[i-1].at) {
			return false
		}
	}
	return true
}

func (d *Device) moment(night int) moment { return moment{night, d.Nights[night].Started} }

func (n *Night) ids() map[string]bool {
	has := make(map[string]bool, len(n.result.Cases))
	for _, c := range n.result.Cases {
		has[c.ID] = true
	}
	return has
}

// findAbsences finds the cases that have vanished. Those that came back after one night are returned apart. A case
// that a run had planned and did not reach is left to findUnfinished.
func (d *Device) findAbsences(now time.Time) (changes, flakes []*Change) {
	seen := map[string]rhythm{}
	for night, n := range d.Nights {
		for _, c := range slices.Concat(n.result.Cases, n.result.NotBegun()) {
			seen[c.ID] = append(seen[c.ID], d.moment(night))
		}
	}
	latest := d.moment(len(d.Nights) - 1)
	for _, t := range d.tracks {
		r := seen[t.id]
		last := r[len(r)-1]
		places, _ := r.usualGap()
		t.gone = r.overdue(latest, now) || places <= 1 && d.isRepeated(last.place)
		// The portable variant that stood in for another is expected to disappear once that variant builds again.
		if t.last().standsIn {
			continue
		}
		after := func(m moment) *Change { return &Change{ID: t.id, Kind: Missing, Night: m.place + 1, before: m.place} }
		for i := 1; i < len(r) && places == 1; i++ {
			switch c, absent := after(r[i-1]), r[i].place-r[i-1].place-1; {
			case absent == 1:
				c.Status, flakes = record.Status(Missing), append(flakes, c)
			case absent > 1:
				c.Message, changes = fmt.Sprintf("it came back after %d results", absent), append(changes, c)
			}
		}
		if t.gone {
			c := after(last)
			c.InForce = d.isRecent(c.Night)
			t.series.Changes, changes = append(t.series.Changes, c), append(changes, c)
		}
	}
	return changes, flakes
}

// isRecent is false for a loss so old that it must have been intended. On a device that has vanished, the losses lapse
// with the device's other changes.
func (d *Device) isRecent(night int) bool {
	if d.gone {
		return d.isCurrent(night)
	}
	return d.Last.Sub(d.Nights[night].Started) <= month
}

// isRepeated reports whether the night's command has run again: a later result has one of its cases, or no cases.
func (d *Device) isRepeated(night int) bool {
	had := d.Nights[night].ids()
	return slices.ContainsFunc(d.Nights[night+1:], func(later *Night) bool {
		cases := later.result.Cases
		return len(cases) == 0 || slices.ContainsFunc(cases, func(c *record.Case) bool { return had[c.ID] })
	})
}

// findUnfinished finds the runs that were cut short. Such a run is in force until its cases have all run again.
func (d *Device) findUnfinished() (changes []*Change) {
	lastRun := map[string]int{}
	for _, t := range d.tracks {
		lastRun[t.id] = t.last().Night
	}
	for night, n := range d.Nights {
		if !n.result.Unfinished {
			continue
		}
		lacking := n.result.NotBegun()
		c := &Change{ID: AllCases, Kind: Unfinished, Night: night, before: max(0, night-1)}
		c.Message = "the run was cut short"
		if len(lacking) > 0 {
			c.Message += fmt.Sprintf(", and lacks %d of its %d cases", len(lacking), len(n.result.Plan))
		}
		notRunSince := func(c *record.Case) bool { return lastRun[c.ID] <= night }
		c.InForce = night == len(d.Nights)-1 || slices.ContainsFunc(slices.Concat(n.result.Cases, lacking), notRunSince)
		c.InForce = c.InForce && d.isRecent(night)
		changes = append(changes, c)
	}
	return changes
}

// findDepartures finds the devices that have vanished, and returns an event for each. nights holds all results, in time
// order.
func (h *History) findDepartures(nights []*Night, o Options) map[*Device]*Event {
	seen, latest := h.rhythms(nights)
	rented := areRented(len(splitBy(nights, (*Night).host)), nights)
	events, succeeded := map[*Device]*Event{}, map[*Device]bool{}
	for _, d := range h.Devices {
		last := d.Nights[len(d.Nights)-1]
		later := nights[slices.Index(nights, last)+1:]
		if d.asOf = d.Last; !seen[d].overdue(latest, o.Now) || len(d.Nights) == 1 && !hadCompany(last, nights) {
			continue
		}
		d.gone, d.asOf = true, latest.at
		sameType := func(n *Night) bool { return n.result.Device.Type == last.result.Device.Type }
		typeRemains := slices.ContainsFunc(later, sameType)
		// A CI service hands out whatever model is free, so another model of the same type is no loss.
		if rented && typeRemains {
			continue
		}
		next := firstWithout(last, later)
		c := &Change{
			ID: AllCases, Kind: Missing, Result: next.File, Previous: last.File, Started: next.Started, Device: d.Name,
			Differences: compare.Differences(last.only(nil), next.only(nil)), Night: len(d.Nights) - 1,
		}
		heir := slices.IndexFunc(h.Devices, func(other *Device) bool {
			return !succeeded[other] && !other.Nights[0].beganWith(last) && sameType(other.Nights[0])
		})
		switch age := latest.at.Sub(next.Started); {
		case heir >= 0:
			succeeded[h.Devices[heir]] = true
			c.Message, c.InForce = "the device was replaced by "+h.Devices[heir].Name, age <= week
		case typeRemains:
			c.Message, c.InForce = "the device has no later result", age <= month
		default:
			c.Message, c.InForce = "the device has no later result, and nor has any other of its type", true
		}
		c.InForce = c.InForce && !c.Started.Before(o.Since)
		events[d] = &Event{Night: next, Previous: last.File, Changes: []*Change{c}, Differences: c.Differences}
	}
	return events
}

// rhythms returns each device's rhythm. Results of different devices that began together share one index.
func (h *History) rhythms(nights []*Night) (seen map[*Device]rhythm, latest moment) {
	deviceOf, seen := map[*Night]*Device{}, map[*Device]rhythm{}
	for _, d := range h.Devices {
		for _, n := range d.Nights {
			deviceOf[n] = d
		}
	}
	for i, n := range nights {
		own := seen[deviceOf[n]]
		if i > 0 && !n.beganWith(nights[i-1]) || len(own) > 0 && own[len(own)-1].place == latest.place {
			latest.place++
		}
		latest.at = n.Started
		seen[deviceOf[n]] = append(own, latest)
	}
	return seen, latest
}

// hadCompany reports whether another result has the same host or nearly the same start. That tells a nightly's result
// from one that was copied in from elsewhere.
func hadCompany(n *Night, nights []*Night) bool {
	return slices.ContainsFunc(nights, func(other *Night) bool {
		return other != n && (other.host() == n.host() || other.Started.Sub(n.Started).Abs() < time.Minute)
	})
}

// firstWithout returns the first of the later nights that shows a device to have gone, on its own host if any does.
func firstWithout(last *Night, later []*Night) *Night {
	apart := func(n *Night) bool { return !n.beganWith(last) }
	if i := slices.IndexFunc(later, func(n *Night) bool { return apart(n) && n.host() == last.host() }); i >= 0 {
		return later[i]
	}
	return later[max(0, slices.IndexFunc(later, apart))]
}
