package history

import (
	"cmp"
	"math"
	"slices"
	"time"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// MostNights bounds the results of one device, since the time for finding steps grows with their square.
const MostNights = 20_000

// A History holds the changes that were found in many results.
type History struct {
	Metric    record.Metric `json:"metric"`
	Threshold float64       `json:"threshold"`
	// Changes are in the order of time. Flakes are failures that lasted a single night.
	Changes []*Change `json:"changes"`
	Flakes  []*Change `json:"flakes,omitempty"`
	Devices []*Device `json:"devices"`
	// Unproven lists what was not measured well enough to judge.
	Unproven []evidence.Entry `json:"unproven,omitempty"`
	// Misdated are the files whose dates cannot be right, and which have no part in the changes.
	Misdated []string `json:"misdated,omitempty"`
	// Evidence is what the exit code rests on.
	Evidence *evidence.Ledger `json:"-"`
}

// A Device holds one device's results, in time order.
type Device struct {
	Name    string    `json:"name"`
	Results int       `json:"results"`
	First   time.Time `json:"first"`
	Last    time.Time `json:"last"`
	Nights  []*Night  `json:"-"`
	Series  []*Series `json:"-"`
	// Events that are still in force come first. Within each part, the latest comes first.
	Events []*Event `json:"-"`

	tracks []*track
	// gone is set if the device should have had another result by now. asOf is the start of the device's last result
	// or, if the device is gone, of the whole history's last result.
	gone bool
	asOf time.Time
}

// A Series is one case over the nights on which it was measured alike.
type Series struct {
	ID string
	// Conditions are set if the case has other series too.
	Conditions string
	Points     []Point
	Changes    []*Change
	// Noise is the deviation of a night from its level, as a share.
	Noise float64

	hasTimes bool
}

// A Point is a case on one night. Its NS and Level are 0 if it has no time.
type Point struct {
	Night     int
	NS, Level float64
	Status    record.Status

	measured      *record.Case
	standardError float64
	rounds        int
	// standsIn marks a case that ran in the place of a variant that could not be built.
	standsIn bool
}

// A Kind says what changed.
type Kind string

// The kinds, from the worst to the best.
const (
	Failed Kind = "failed"
	// Missing is for a case or a device that has vanished, and Unfinished for a run that was cut short.
	Missing      Kind = "missing"
	Unfinished   Kind = "unfinished"
	Slower       Kind = "slower"
	LessAccurate Kind = "less-accurate"
	Faster       Kind = "faster"
	MoreAccurate Kind = "more-accurate"
	Fixed        Kind = "fixed"
)

// IsWorse reports whether a change of this kind can be in force.
func (k Kind) IsWorse() bool { return k != Faster && k != MoreAccurate && k != Fixed }

// AllCases is the ID of a change that concerns a whole device or a whole run.
const AllCases = "all cases"

// A Change is a lasting change of one case's time, accuracy or status.
type Change struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Result is the first file after the change, and Previous the last before it.
	Result   string `json:"result"`
	Previous string `json:"previous,omitempty"`
	// Earliest and Latest are set if noise leaves in doubt which file is the first after the change.
	Earliest string    `json:"earliest,omitempty"`
	Latest   string    `json:"latest,omitempty"`
	Started  time.Time `json:"started"`
	Device   string    `json:"device"`
	// Ratio is the time after over the time before, or 0 for a change of accuracy or status.
	Ratio    float64 `json:"ratio"`
	BeforeNS float64 `json:"before_ns,omitempty"`
	AfterNS  float64 `json:"after_ns,omitempty"`
	// Status and Message are those of a failure. A change of accuracy has its figures in Message.
	Status  record.Status `json:"status,omitempty"`
	Message string        `json:"message,omitempty"`
	// Why is set for a change of time.
	compare.Why
	// InForce marks a regression that has not been undone.
	InForce     bool                 `json:"in_force"`
	Differences []compare.Difference `json:"differences"`

	// Night and before index the device's nights: the first after the change, and the last before it.
	Night  int `json:"-"`
	before int
}

// An Event is the changes of one night on one device.
type Event struct {
	*Night
	Previous    string
	Changes     []*Change
	Differences []compare.Difference
}

// InForce reports whether any of the event's changes is still in force.
func (e *Event) InForce() bool {
	return slices.ContainsFunc(e.Changes, func(c *Change) bool { return c.InForce })
}

// Options say which changes are reported.
type Options struct {
	Metric record.Metric
	// Threshold is the least change that matters, as a share.
	Threshold float64
	// Since accepts the changes before that date, so they are not in force.
	Since time.Time
	// Now is the present. Without it, every date is taken as it stands.
	Now time.Time
	// Damaged are the files that cannot be read, and may be the latest results.
	Damaged []string
}

// Of finds the changes in some nights, which may come in any order.
func Of(nights []*Night, o Options) *History {
	h := &History{Metric: cmp.Or(o.Metric, record.KernelTime), Threshold: o.Threshold, Changes: []*Change{}}
	nights, h.Misdated = withoutMisdated(withoutCopies(nights), o.Now)
	devices, series := byDevice(nights), 0
	for _, nights := range devices {
		nights = nights[max(0, len(nights)-MostNights):]
		d := &Device{
			Name: deviceName(nights, len(devices) > 1), Results: len(nights), Nights: nights,
			First: nights[0].Started, Last: nights[len(nights)-1].Started,
		}
		d.gather()
		d.gatherTracks()
		h.Devices, series = append(h.Devices, d), series+len(d.Series)
	}
	departures := h.findDepartures(nights, o)
	for _, d := range h.Devices {
		changes := d.findSteps(stats.StepFinder{Threshold: math.Log1p(o.Threshold), Series: max(series, 1)})
		changes = append(changes, d.findAccuracyChanges(o.Threshold)...)
		absences, gaps := d.findAbsences(o.Now)
		failures, flakes := d.findFailures()
		changes, flakes = slices.Concat(changes, failures, absences, d.findUnfinished()), append(flakes, gaps...)
		for _, c := range slices.Concat(changes, flakes) {
			night := d.Nights[c.Night]
			c.Result, c.Started, c.Device, c.Previous = night.File, night.Started, d.Name, d.Nights[c.before].File
			c.InForce = c.InForce && !c.Started.Before(o.Since)
		}
		d.group(changes)
		if departure := departures[d]; departure != nil {
			d.Events, changes = append(d.Events, departure), append(changes, departure.Changes...)
		}
		d.sortEvents()
		h.Changes, h.Flakes = append(h.Changes, changes...), append(h.Flakes, flakes...)
	}
	slices.SortStableFunc(h.Changes, func(a, b *Change) int { return a.Started.Compare(b.Started) })
	h.Evidence = h.weigh(o)
	h.Unproven = h.Evidence.With(evidence.Unproven)
	return h
}

// InForce counts the changes of one kind that are still in force.
func (h *History) InForce(kind Kind) (count int) {
	for _, c := range h.Changes {
		if c.Kind == kind && c.InForce {
			count++
		}
	}
	return count
}

// gather makes the series. Another input, cache mode or clock makes another series, as it makes two
// results incomparable. A night without a time belongs to the case's latest series.
func (d *Device) gather() {
	type conditions struct {
		id, input, cache string
		wallClock        bool
	}
	alike, latest, count := map[conditions]*Series{}, map[string]*Series{}, map[string]int{}
	for night, n := range d.Nights {
		for i, c := range n.result.Cases {
			key := conditions{c.ID, c.InputSHA256, n.result.Settings.Cache, c.TimingMethod == record.WallClock}
			s := alike[key]
			if neverTimed := latest[c.ID] != nil && !latest[c.ID].hasTimes; c.KernelNS == 0 || neverTimed {
				s = latest[c.ID]
			}
			if s == nil {
				s = &Series{ID: c.ID}
				d.Series = append(d.Series, s)
				count[c.ID]++
			}
			if latest[c.ID] = s; c.KernelNS > 0 && !s.hasTimes {
				alike[key], s.hasTimes, s.Conditions = s, true, describeConditions(n.result, c)
			}
			s.Points = append(s.Points, Point{
				Night: night, NS: c.KernelNS, Status: c.Status, measured: c, standardError: n.errors[i],
				rounds: n.rounds[i], standsIn: c.Fallback != nil,
			})
		}
	}
	for _, s := range d.Series {
		if count[s.ID] == 1 {
			s.Conditions = ""
		}
	}
}

func (s *Series) timed() []*Point { return timedAmong(s.Points) }

func timedAmong(points []Point) (timed []*Point) {
	for i := range points {
		if points[i].NS > 0 {
			timed = append(timed, &points[i])
		}
	}
	return timed
}

func (s *Series) logs() (logs []float64) {
	for _, p := range s.timed() {
		logs = append(logs, math.Log(p.NS))
	}
	return logs
}

// isCurrent is false for a case that is no longer measured, whose changes cannot be in force.
func (d *Device) isCurrent(night int) bool { return d.asOf.Sub(d.Nights[night].Started) <= week }

func (d *Device) findSteps(finder stats.StepFinder) (changes []*Change) {
	noise := machineNoise(d.Series, len(d.Nights), finder)
	steady, sigmas := make([][]float64, len(d.Series)), []float64{0}
	for i, s := range d.Series {
		if steady[i] = s.withoutMachineNoise(noise); len(steady[i]) > 1 {
			sigmas = append(sigmas, stats.SeriesDeviation(steady[i]))
		}
	}
	noisy := stats.HighQuantile(sigmas, 2.0/3)
	for i, s := range d.Series {
		points := s.timed()
		if len(points) == 0 {
			continue
		}
		var errors []float64
		for _, p := range points {
			errors = append(errors, p.standardError)
		}
		// A short series can look steady by chance, so its noise gets a floor from its rounds and from the noisier
		// cases.
		const shortSeries = 9
		finder.MinSigma = max(stats.Median(errors), noisy*min(1, shortSeries/float64(len(points))))
		f := finder.Find(steady[i])
		for level, start := range f.Starts {
			for _, p := range points[start:f.End(level)] {
				p.Level = math.Exp(f.Levels[level])
			}
		}
		s.Noise = f.Sigma
		for level := 1; level < len(f.Starts); level++ {
			start := f.Starts[level]
			c := &Change{
				ID: s.ID, Kind: Faster, Ratio: math.Exp(f.Levels[level] - f.Levels[level-1]),
				BeforeNS: points[start-1].Level, AfterNS: points[start].Level,
				Night: points[start].Night, before: points[start-1].Night,
			}
			likely := f.Ranges[level]
			// These two nights lie on either side of the step, whichever night it came on.
			c.Why = compare.Explain(d.side(points[max(likely[0]-1, 0)]), d.side(points[likely[1]]), c.Ratio)
			if likely[0] < likely[1] {
				c.Earliest, c.Latest = d.Nights[points[likely[0]].Night].File, d.Nights[points[likely[1]].Night].File
			}
			if c.Ratio > 1 {
				c.Kind, c.InForce = Slower, d.isCurrent(points[len(points)-1].Night)
				for later := level + 1; later < len(f.Starts); later++ {
					c.InForce = c.InForce && f.Exceeds(later, level-1, finder.Threshold)
				}
			}
			s.Changes = append(s.Changes, c)
		}
		changes = append(changes, s.Changes...)
	}
	return changes
}

func (d *Device) side(p *Point) compare.Side {
	night := d.Nights[p.Night]
	return compare.Side{Run: night.result, Case: p.measured, Card: night.cards[p.measured]}
}

// group makes an event of each night's changes.
func (d *Device) group(changes []*Change) {
	kinds := []Kind{Failed, Missing, Unfinished, Slower, LessAccurate, Faster, MoreAccurate, Fixed}
	slices.SortStableFunc(changes, func(a, b *Change) int {
		byKind := slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind)
		return cmp.Or(a.Night-b.Night, byKind, cmp.Compare(b.Ratio, a.Ratio))
	})
	for rest := changes; len(rest) > 0; {
		night, before, ids := rest[0].Night, rest[0].before, map[string]bool{}
		e := &Event{Night: d.Nights[night]}
		for ; len(rest) > 0 && rest[0].Night == night; rest = rest[1:] {
			e.Changes, ids[rest[0].ID], before = append(e.Changes, rest[0]), true, min(before, rest[0].before)
		}
		e.Previous, e.Differences = d.Nights[before].File, compare.Differences(d.Nights[before].only(ids), e.only(ids))
		for _, c := range e.Changes {
			c.Differences = e.Differences
		}
		d.Events = append(d.Events, e)
	}
}

func (d *Device) sortEvents() {
	slices.Reverse(d.Events)
	urgency := func(e *Event) int {
		if e.InForce() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(d.Events, func(a, b *Event) int { return urgency(a) - urgency(b) })
}
