package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// A burnSection shows one case of a burn.
type burnSection struct {
	ID     string
	Tiles  []tile
	Charts []*chart
	Faults []remark
	// Unlisted counts the faults that only the charts show.
	Unlisted int
}

// Burns has a section for each case that was burnt.
func (r *run) Burns() (sections []burnSection) {
	for _, c := range r.Cases {
		if c.Burn == nil {
			continue
		}
		section := burnSection{ID: c.ID, Charts: burnCharts(c.Burn, r.Telemetry), Unlisted: max(0, c.Burn.Faults()-len(c.Burn.Events))}
		for _, figure := range units.BurnFigures(c) {
			if value, unit, _ := strings.Cut(figure.Value, " "); value != "" {
				section.Tiles = append(section.Tiles, tile{figure.Name, value, unit})
			}
		}
		for _, event := range c.Burn.Events {
			section.Faults = append(section.Faults, remark{Kind: units.Fault(event), Text: units.Text(event.Message)})
		}
		sections = append(sections, section)
	}
	return sections
}

// A curve is one figure of a burn over time.
type curve struct {
	name string
	of   func(record.BurnPoint) float64
}

func burnCharts(b *record.Burn, card *record.Telemetry) []*chart {
	card = cmp.Or(card, new(record.Telemetry))
	scale, prefix := 1.0, ""
	for _, larger := range []string{"k", "M", "G", "T"} {
		if b.BurstRate >= 1000*scale {
			scale, prefix = 1000*scale, larger
		}
	}
	charts := []*chart{
		overTime(b, "Rate", prefix+units.Plural(b.Unit)+"/s", "", 0, curve{"right answers", func(p record.BurnPoint) float64 { return p.Rate / scale }}),
		overTime(b, "Clock", "MHz", "the chip's maximum", card.MaxClockMHz,
			curve{"chip", func(p record.BurnPoint) float64 { return p.ClockMHz }},
			curve{"memory", func(p record.BurnPoint) float64 { return p.MemoryClockMHz }}),
		overTime(b, "Power", "W", "limit", card.PowerLimitW, curve{"drawn", func(p record.BurnPoint) float64 { return p.PowerW }}),
		overTime(b, "Temperature", "°C", "the chip's slowdown", card.SlowdownC,
			curve{"chip", func(p record.BurnPoint) float64 { return p.TemperatureC }},
			curve{"memory", func(p record.BurnPoint) float64 { return p.MemoryTemperatureC }}),
	}
	return slices.DeleteFunc(charts, func(c *chart) bool { return c == nil })
}

// overTime draws the curves that have values, and a limit unless that is 0. It returns nil if none has.
func overTime(b *record.Burn, title, unit, limitName string, limit float64, curves ...curve) *chart {
	drawable := func(value float64) bool { return value > 1e-18 && value < 1e18 }
	var most, end float64
	for _, p := range b.Series {
		for _, c := range curves {
			if drawable(c.of(p)) {
				most = max(most, c.of(p))
			}
		}
		end = max(end, p.At)
	}
	if most == 0 || !drawable(end) {
		return nil
	}
	if !drawable(limit) {
		limit = 0
	}
	plot := &chart{Title: title, X: timeAxis(end), Y: rateAxis(unit, max(most, limit))}
	if limit > 0 {
		plot.line(0, limit, end, limit, 0)
	}
	for i, c := range curves {
		points := slices.DeleteFunc(slices.Clone(b.Series), func(p record.BurnPoint) bool { return !drawable(c.of(p)) })
		for at, p := range points {
			before := points[max(0, at-1)]
			// No line crosses the time in which there was no worker.
			if slices.ContainsFunc(b.Events, func(e record.BurnEvent) bool { return e.Kind != record.WrongAnswer && before.At < e.At && e.At <= p.At }) {
				before = p
			}
			plot.line(before.At, c.of(before), p.At, c.of(p), i+1)
		}
		if len(points) > 0 {
			plot.Legend = append(plot.Legend, key{Colour: i + 1, Text: c.name})
		}
	}
	if limit > 0 {
		plot.Legend = append(plot.Legend, key{Colour: 0, Text: limitName})
	}
	plot.markFaults(b)
	return plot
}

// markFaults marks the faults that were kept at their own times, and the others at their points'.
func (c *chart) markFaults(b *record.Burn) {
	unmarked := b.Events
	for _, p := range b.Series {
		others := p.Faults
		// Both times are rounded.
		for ; len(unmarked) > 0 && others > 0 && unmarked[0].At <= p.At+0.01; unmarked, others = unmarked[1:], others-1 {
			c.Marks = append(c.Marks, mark{c.X.at(unmarked[0].At), units.Fault(unmarked[0])})
		}
		if others > 0 {
			c.Marks = append(c.Marks, mark{c.X.at(p.At), fmt.Sprintf("%d more faults up to %s", others, units.Clock(p.At))})
		}
	}
}

// timeAxis runs from zero to end seconds, and is marked in a unit that suits that.
func timeAxis(end float64) axis {
	a, unit := axis{high: end, Title: "seconds"}, 1.0
	if end > 4*3600 {
		a.Title, unit = "hours", 3600
	} else if end > 4*60 {
		a.Title, unit = "minutes", 60
	}
	step := roundUp(end / unit / (maxTicks + 1))
	for i := 0.0; i*step*unit <= end; i++ {
		a.Ticks = append(a.Ticks, tick{a.at(i * step * unit), fmt.Sprintf("%.4g", i*step)})
	}
	return a
}

// burns writes a table for each case.
func (m *markdown) burns(r *run) {
	for _, c := range r.Cases {
		rows := [][]string{{"status", string(c.Status)}}
		for _, figure := range units.BurnFigures(c) {
			if figure.Value != "" {
				rows = append(rows, []string{figure.Name, plain(figure.Value)})
			}
		}
		m.table([]column{{"Burn", false}, {plain(c.ID), true}}, rows)
	}
}
