package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"clsuite/harness/internal/analysis/history"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// HistoryFormats lists the ways to write a history.
func HistoryFormats() []FormatOf[*history.History] {
	return []FormatOf[*history.History]{
		{"html", ".html", func(w io.Writer, h *history.History) error {
			return writePage(w, "history.html", "a history", newHistoryPage(h))
		}},
		{"markdown", ".md", func(w io.Writer, h *history.History) error {
			var m markdown
			m.history(h)
			return m.finish(w)
		}},
		{"csv", ".csv", writeHistoryCSV},
	}
}

func (m *markdown) history(h *history.History) {
	m.printf("### History\n\n**%s**\n\n", h.Summary())
	for _, d := range h.Devices {
		m.printf("%s: %s.\n\n", plain(d.Name), d.Span())
		for _, e := range d.Events {
			m.printf("#### %s: %s\n\n", history.Date(e.Started), plain(e.File))
			var rows [][]string
			for _, c := range e.Changes {
				rows = append(rows, []string{plain(c.ID), string(c.Kind), units.Time(c.BeforeNS), units.Time(c.AfterNS), units.Ratio(c.Ratio), plain(c.Remark())})
			}
			m.table([]column{{"Case", false}, {"Change", false}, {"Before", true}, {"After", true}, {"Ratio", true}, {"Remark", false}}, rows)
			m.differences(e.Differences)
		}
	}
	for _, c := range h.Flakes {
		m.printf("- %s was %s for one night, in %s\n", plain(c.ID), c.Status, plain(c.Result))
	}
	m.printf("\n")
}

// writeHistoryCSV writes a row for each change.
func writeHistoryCSV(w io.Writer, h *history.History) error {
	table := [][]string{{"date", "device", "id", "change", "ratio", "before_ns", "after_ns", "in_force", "result", "previous", "message", "differences"}}
	for _, c := range h.Changes {
		var differences []string
		for _, d := range c.Differences {
			differences = append(differences, fmt.Sprintf("%s: %s → %s", d.What, d.Base, d.New))
		}
		table = append(table, []string{
			c.Started.Format(time.RFC3339), inert(c.Device), inert(c.ID), string(c.Kind), number(c.Ratio), number(c.BeforeNS), number(c.AfterNS),
			strconv.FormatBool(c.InForce), inert(c.Result), inert(c.Previous), inert(c.Message), inert(strings.Join(differences, "\n")),
		})
	}
	return csv.NewWriter(w).WriteAll(table)
}

type historyPage struct {
	*history.History
	Devices []deviceSection
}

type deviceSection struct {
	*history.Device
	Trends     []trend
	MoreTrends int
}

// A trend is one case's small chart. Its paths are in a box of 1000 by 1000, which the page stretches.
type trend struct {
	*history.Series
	Nights, Levels, Failures string
	Ticks                    []tick
	Latest                   float64
	InForce, Dense           bool
}

func newHistoryPage(h *history.History) historyPage {
	const mostTrends = 300
	page := historyPage{History: h}
	for _, d := range h.Devices {
		section := deviceSection{Device: d}
		series := slices.SortedStableFunc(slices.Values(d.Series), func(a, b *history.Series) int { return urgency(b) - urgency(a) })
		series, section.MoreTrends = firstOf(series, mostTrends)
		for _, s := range series {
			if len(s.Points) > 1 && (len(s.Changes) > 0 || slices.ContainsFunc(s.Points, func(p history.Point) bool { return p.NS > 0 })) {
				section.Trends = append(section.Trends, newTrend(s, len(d.Nights)))
			}
		}
		page.Devices = append(page.Devices, section)
	}
	return page
}

// urgency is 2 for a series with a change in force, and 1 for one with any.
func urgency(s *history.Series) int {
	if slices.ContainsFunc(s.Changes, func(c *history.Change) bool { return c.InForce }) {
		return 2
	}
	return min(len(s.Changes), 1)
}

func changeTone(kind history.Kind) string {
	if kind == history.Failed || kind == history.Slower {
		return "bad"
	}
	return "good"
}

// newTrend pins a very bad night to the edge, where it would flatten all the others.
func newTrend(s *history.Series, nights int) trend {
	const leastRoom, mostRoom, manyNights = 1.06, 1.6, 120
	t := trend{Series: s, InForce: urgency(s) == 2, Dense: nights > manyNights}
	y := axis{low: math.Inf(1), logarithmic: true, upward: true}
	for _, p := range s.Points {
		if p.Level > 0 {
			y.low = min(y.low, max(min(p.NS, p.Level/leastRoom), p.Level/mostRoom))
			y.high = max(y.high, min(max(p.NS, p.Level*leastRoom), p.Level*mostRoom))
		}
	}
	var dots, levels, failures strings.Builder
	x := func(night float64) float64 { return 1000 * (night + 0.5) / float64(nights) }
	level, lastNight := 0.0, 0
	for _, p := range s.Points {
		if p.Status != record.Pass {
			fmt.Fprintf(&failures, "M%.0f 0v1000", x(float64(p.Night)))
		}
		if p.NS <= 0 || !(y.low < y.high) {
			continue
		}
		fmt.Fprintf(&dots, "M%.0f %.0fh0", x(float64(p.Night)), 10*y.at(p.NS))
		if at := x(float64(p.Night) - 0.5); level == 0 {
			fmt.Fprintf(&levels, "M%.0f %.0f", at, 10*y.at(p.Level))
		} else if p.Level != level {
			fmt.Fprintf(&levels, "H%.0fV%.0f", at, 10*y.at(p.Level))
		}
		level, lastNight = p.Level, p.Night
	}
	if t.Latest = level; level > 0 {
		fmt.Fprintf(&levels, "H%.0f", x(float64(lastNight)+0.5))
		t.Ticks = []tick{{0, units.Duration(y.high)}, {100, units.Duration(y.low)}}
	}
	t.Nights, t.Levels, t.Failures = dots.String(), levels.String(), failures.String()
	return t
}
