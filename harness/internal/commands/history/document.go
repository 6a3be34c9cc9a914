package history

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	analysis "clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/analysis/history"
	"clsuite/harness/internal/commands/compare"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
)

// Document has each device's changes, night by night. Its data has a row for each change.
func Document(h *history.History) *doc.Document {
	d := &doc.Document{Kind: "history", Title: "a history", Value: h, Data: doc.NewTable(h.Changes, columns...)}
	return d.Add(Overview(h), doc.As(doc.Footer, doc.Hintf("A change is a step of more than %.2g%% that lasted. "+
		"One night on which the machine slowed every case does not count.", 100*h.Threshold)))
}

type change = *history.Change

var columns = []doc.Column[change]{
	doc.Text("", "date", func(c change) string { return c.Started.Format(time.RFC3339) }),
	doc.Text("", "device", func(c change) string { return c.Device }),
	doc.ID("case", "id", func(c change) string { return c.ID }),
	doc.Cells(doc.Statuses, "change", "change", func(c change) doc.Cell {
		if c.Kind.IsWorse() {
			return doc.Cell{Text: string(c.Kind), Tone: doc.Bad}
		}
		return doc.Cell{Text: string(c.Kind), Tone: doc.Good}
	}),
	// CSV has the ratio before the times.
	doc.Ratio("", "ratio", func(c change) float64 { return c.Ratio }),
	doc.Time("before", "before_ns", func(c change) float64 { return c.BeforeNS }),
	doc.Time("after", "after_ns", func(c change) float64 { return c.AfterNS }),
	doc.Ratio("ratio", "", func(c change) float64 { return c.Ratio }).Stressed(),
	doc.Lines("remark", "", func(c change) []string { return []string{c.Remark()} }),
	doc.Text("", "in_force", func(c change) string { return strconv.FormatBool(c.InForce) }),
	doc.Text("", "result", func(c change) string { return c.Result }),
	doc.Text("", "previous", func(c change) string { return c.Previous }),
	doc.Text("", "message", func(c change) string { return c.Message }),
	doc.Lines("", "differences", func(c change) []string {
		return doc.Each(c.Differences, func(d analysis.Difference) string { return d.What + ": " + d.Base + " → " + d.New })
	}),
	doc.Lines("", "why", func(c change) []string { return c.Notes() }),
}

// Overview is all of a history but its footer, as it also opens a report of many results. A page has the further
// answers under its headline.
func Overview(h *history.History, answers ...doc.Block) doc.Block {
	const flake = "%s was %s for one night, in %s"
	var lines, items []string
	for _, c := range h.Flakes {
		lines = append(lines, fmt.Sprintf(flake, c.ID, c.Status, c.Result))
		items = append(items, fmt.Sprintf(flake, c.ID, c.Status, filepath.Base(c.Result)))
	}
	summary := doc.Facts{Summary: h.Summary()}
	folded := doc.Folded(fmt.Sprintf("Failures of a single night (%d)", len(items)), doc.List(items))
	charts := doc.Each(h.Devices, func(d *history.Device) doc.Block { return trends(d, len(h.Devices) > 1) })
	return doc.All(
		doc.Only(doc.Markdown, doc.Heading{Text: "History"}, summary),
		doc.Only(doc.HTML, doc.As(doc.Header, doc.Headline(headline(h)), summary, doc.All(answers...))),
		doc.All(doc.Each(h.Devices, device)...),
		doc.Only(doc.Terminal, doc.Paragraph(doc.Join("\n", append(lines, h.Summary())...))),
		doc.Only(doc.Reports, doc.If(len(h.Flakes) > 0, folded)),
		doc.Only(doc.HTML, charts...),
	)
}

func headline(h *history.History) string {
	switch {
	case h.InForce(history.Failed) > 0:
		return "A new failure"
	case h.InForce(history.Missing) > 0:
		return "A case or a device has vanished"
	case h.InForce(history.Unfinished) > 0:
		return "A run was cut short"
	case h.InForce(history.Slower) > 0:
		return "A slowdown is in force"
	case h.InForce(history.LessAccurate) > 0:
		return "A loss of accuracy is in force"
	case len(h.Unproven) > 0:
		return "Not enough was measured"
	case len(h.Changes) > 0:
		return "Nothing is worse"
	}
	return "No change"
}

func device(d *history.Device) doc.Block {
	return doc.All(
		doc.Only(doc.Terminal, doc.Paragraph(d.Name+"\n"+d.Span())),
		doc.Only(doc.Reports, doc.Heading{Text: d.Name}, doc.Paragraph(d.Span()+".")),
		doc.All(doc.Each(d.Events, event)...),
	)
}

// event names files without their folders in a report, whose reader is elsewhere.
func event(e *history.Event) doc.Block {
	date, files := history.Date(e.Started), filepath.Base(e.File)+", after "+filepath.Base(e.Previous)
	finding := doc.As(doc.Finding,
		doc.Only(doc.Terminal, doc.Textf("%s: %s, after %s", date, e.File, e.Previous), compare.Differences(e.Differences)),
		doc.Only(doc.Reports, doc.Heading{Level: doc.Lead, Text: date, Detail: files}),
		doc.NewTable(e.Changes, columns...),
		doc.Only(doc.Reports, compare.Differences(e.Differences)),
	)
	if finding.Tone = doc.Neutral; e.InForce() {
		finding.Tone = doc.Bad
	}
	return finding
}

// trends has a small chart for each case, with the changed ones first.
func trends(d *history.Device, oneOfSeveral bool) doc.Block {
	const most = 300
	byUrgency := func(a, b *history.Series) int { return urgency(b) - urgency(a) }
	series, more := doc.First(slices.SortedStableFunc(slices.Values(d.Series), byUrgency), most)
	var charts doc.Figures
	for _, s := range series {
		timed := slices.ContainsFunc(s.Points, func(p history.Point) bool { return p.NS > 0 })
		if len(s.Points) > 1 && (len(s.Changes) > 0 || timed) {
			charts = append(charts, trend(s, d.Nights))
		}
	}
	title := "Each case"
	if oneOfSeveral {
		title += " on " + d.Name
	}
	return doc.If(charts != nil, doc.Titled(title,
		doc.Hint("A dot is a night, and an arrow a night that lies off the scale. Press one for its date and time. "+
			"The line is the level, and a red bar a night without a pass."),
		charts, doc.If(more > 0, doc.Hintf("And %d more cases.", more))))
}

// urgency is 2 for a series with a change in force, and 1 for one with any.
func urgency(s *history.Series) int {
	if slices.ContainsFunc(s.Changes, func(c change) bool { return c.InForce }) {
		return 2
	}
	return min(len(s.Changes), 1)
}

// nightAxis gives each night the same room, and dates the first and the last.
func nightAxis(nights []*history.Night) doc.Axis {
	day := func(n *history.Night) string { return n.Started.UTC().Format(time.DateOnly) }
	x := doc.Axis{High: float64(len(nights))}
	x.Ticks = []doc.Tick{
		{Value: 0, Label: day(nights[0]), Anchor: "start"},
		{Value: x.High, Label: day(nights[len(nights)-1]), Anchor: "end"},
	}
	return x
}

// trend leaves a very bad night off its scale, where it would flatten all the others, and names the worst such night.
func trend(s *history.Series, nights []*history.Night) *doc.Chart {
	const leastRoom, mostRoom = 1.06, 1.6
	failures, times := doc.Draw(doc.Uprights, doc.Bad), doc.Draw(doc.Specks, doc.Neutral)
	levels := doc.Draw(doc.Line, doc.Colour(0))
	if urgency(s) == 2 {
		levels.Tone = doc.Bad
	}
	y, level := doc.Axis{Low: math.Inf(1), Log: true}, 0.0
	for _, p := range s.Points {
		night, date := float64(p.Night), history.Date(nights[p.Night].Started)
		if p.Status != record.Pass {
			failures.Points = append(failures.Points, doc.Point{X: night + 0.5, Tip: date + ": " + string(p.Status)})
		}
		if p.NS <= 0 || p.Level <= 0 {
			continue
		}
		y.Low = min(y.Low, max(min(p.NS, p.Level/leastRoom), p.Level/mostRoom))
		y.High = max(y.High, min(max(p.NS, p.Level*leastRoom), p.Level*mostRoom))
		times.Points = append(times.Points, doc.Point{X: night + 0.5, Y: p.NS, Tip: date + ": " + doc.Duration(p.NS)})
		if p.Level != level {
			if level > 0 {
				levels.Points[len(levels.Points)-1].X = night
			}
			level, levels.Points = p.Level, append(levels.Points, doc.Point{X: night, Y: p.Level}, doc.Point{Y: p.Level})
		}
		levels.Points[len(levels.Points)-1].X = night + 1
	}
	chart := &doc.Chart{Title: s.ID, Detail: s.Conditions, Size: doc.Small, X: nightAxis(nights), Y: y}
	if level > 0 {
		chart.Detail = fmt.Sprintf("now %s, noise %.2g%% %s", doc.Duration(level), 100*s.Noise, s.Conditions)
		chart.Y.Ticks = []doc.Tick{{Value: y.High, Label: doc.Duration(y.High)}, {Value: y.Low, Label: doc.Duration(y.Low)}}
		worst := slices.MaxFunc(times.Points, func(a, b doc.Point) int { return cmp.Compare(a.Y, b.Y) })
		if y.Beyond(worst.Y) > 0 {
			chart.Detail = strings.TrimSpace(chart.Detail) + "; ▲ " + doc.Duration(worst.Y)
		}
	}
	return chart.Add(failures, times, levels)
}
