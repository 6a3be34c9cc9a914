package report

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/outliers"
	"clsuite/harness/internal/analysis/rated"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/commands/burn"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// details is all that a page has on one run, below its overview. The cases of peak come last, since the tiles have
// their figures.
func details(r *run.Run) doc.Block {
	rows := r.Rows()
	rows = append(doc.Where(rows, func(row run.Row) bool { return row.Benchmark != roofline.Benchmark }),
		doc.Where(rows, func(row run.Row) bool { return row.Benchmark == roofline.Benchmark })...)
	return doc.All(limits(r), cases(r, rows), rooflineSection(r), stages(r), r.BreakdownSection(),
		doc.Only(doc.HTML, r.KernelSection()), chunks(r))
}

// limits has a row for each limit that has a rating, and a tile for each of the others that peak measured.
func limits(r *run.Run) doc.Block {
	var held []rated.Limit
	var tiles []doc.Column[roofline.Limits]
	for _, limit := range r.MeasuredLimits() {
		if kind := limit.Kind; limit.Rating.GigaPerS > 0 {
			held = append(held, limit)
		} else {
			tiles = append(tiles, doc.Figure(string(kind), "", kind.Format, func(l roofline.Limits) float64 { return l[kind] }))
		}
	}
	return doc.If(len(r.Limits) > 0, doc.Titled("The device's limits", run.LimitsTable(held),
		doc.If(len(tiles) > 0, doc.Hint("No rating is known for these:"), doc.NewTable([]roofline.Limits{r.Limits}, tiles...).Turn())))
}

// cases is the table of a run's rows, or a section for each case of a burn.
func cases(r *run.Run, rows []run.Row) doc.Block {
	if r.IsBurn() {
		return doc.All(doc.Each(r.Cases, func(c *record.Case) doc.Block {
			return burn.Section(c, burn.Charts(r.Result, c))
		})...)
	}
	hint := "Run peak too, for each case's share of the device's limits."
	if slices.ContainsFunc(rows, func(row run.Row) bool { return row.Share().Limit != "" }) {
		hint = "The share is of the limit that is the case's bottleneck."
	}
	hint += doc.Known(" Each dot is a round, on a strip of ±%v%% around the median.", run.StripReach(rows))
	return doc.As(doc.Section, doc.Only(doc.HTML, doc.Heading{Text: "Cases"}), doc.Hint(hint),
		doc.NewTable(rows, run.Columns(rows)...), run.ShareNotes(rows))
}

// stages splits the time of each case that has several.
func stages(r *run.Run) doc.Block {
	staged := doc.Where(r.Cases, func(c *record.Case) bool { return len(stageBar(c).Series) > 1 })
	return doc.If(len(staged) > 0, doc.Titled("Stages",
		doc.Hint("Stages are timed in executions of their own, so they need not add up to the case's time."),
		doc.NewTable(staged,
			doc.ID("case", "", func(c *record.Case) string { return c.ID }),
			doc.Drawing("stages", func(c *record.Case) doc.Cell { return doc.Cell{Number: c.KernelNS, Chart: stageBar(c)} }))))
}

func stageBar(c *record.Case) *doc.Chart {
	bar := doc.NewGauge(0)
	for i, stage := range doc.Where(c.Stages, func(s record.Stage) bool { return s.NS >= 1 && s.Bytes <= 0 }) {
		name := stage.Name + " " + doc.Duration(stage.NS)
		segment := doc.Point{X: bar.X.High, Y: 1, Width: stage.NS, Tip: name}
		bar.Add(doc.Series{Name: name, Shape: doc.Bars, Tone: doc.Colour(i), Points: []doc.Point{segment}})
		bar.X.High += stage.NS
	}
	return bar
}

// shades are the bounds, in percent of the median rate, between the shades of healthy chunks. Shade 0 is for the
// slow ones.
var shades = []float64{0, 90, 97, 103}

var chunkLegend = doc.Legend{
	{Text: "In GB/s:"}, {Tone: doc.Shade(0), Text: "slow in every round"},
	{Tone: doc.Shade(1), Text: "under 90% of the median, within the noise"},
	{Tone: doc.Shade(2), Text: "90–97%"}, {Tone: doc.Shade(3), Text: "97–103%"}, {Tone: doc.Shade(4), Text: "over 103%"},
}

func chunks(r *run.Run) doc.Block {
	maps := doc.Where(doc.Each(r.Cases, chunkMap), func(m doc.Block) bool { return m != nil })
	return doc.If(len(maps) > 0, doc.Titled("Memory, chunk by chunk", chunkLegend, doc.All(maps...)))
}

// chunkMap shows the rate of each chunk of memory against the median chunk's. It is nil for a case without chunks.
func chunkMap(c *record.Case) doc.Block {
	timed := doc.Where(c.Stages, func(s record.Stage) bool { return s.NS >= 1 && s.Bytes > 0 })
	if len(timed) == 0 {
		return nil
	}
	rates := doc.Each(timed, func(s record.Stage) float64 { return float64(s.Bytes) / s.NS })
	median, format := stats.Median(rates), roofline.Global.Format
	m := doc.Mosaic{Title: c.ID}
	m.Detail = fmt.Sprintf("slowest %s, median %s, fastest %s",
		format(slices.Min(rates)), format(median), format(slices.Max(rates)))
	isSlow, named := map[string]bool{}, []string{}
	for _, slow := range outliers.SlowChunks(c) {
		isSlow[slow.Name], named = true, append(named, slow.Name+", at "+format(float64(slow.Bytes)/slow.NS))
	}
	if len(named) > 0 {
		m.Alarm = "Slow: " + strings.Join(named, "; ")
	}
	for i, rate := range rates {
		shade, _ := slices.BinarySearch(shades, 100*rate/median)
		if isSlow[timed[i].Name] {
			shade = 0
		}
		tip := fmt.Sprintf("%s: %s, %.0f%% of the median", timed[i].Name, format(rate), 100*rate/median)
		m.Cells = append(m.Cells, doc.Cell{Text: roofline.Figure(rate), Tip: tip, Tone: doc.Shade(shade)})
	}
	return m
}
