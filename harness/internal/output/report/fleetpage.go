package report

import (
	"fmt"
	"io"
	"math"
	"slices"

	"clsuite/harness/internal/analysis/fleet"
	"clsuite/harness/internal/output/units"
)

// These bound the page, whatever the fleet's size. The CSV has everything.
const (
	mostNotable, mostGroups, mostColumns = 300, 8, 120
	// A heat map has a row for each of the first cards, and then one for each band of the others.
	singleRows, bandRows = 100, 28
)

type fleetPage struct {
	*fleet.Fleet
	Badges      []badge
	Notable     []*fleet.Card
	MoreNotable int
	Groups      []groupSection
	MoreGroups  int
}

type badge struct{ Tone, Text string }

type groupSection struct {
	*fleet.Group
	Columns     []distribution
	MoreColumns int
	Rows        []heatRow
	Banded      bool
}

type heatRow struct {
	Name  string
	Cells []heatCell
}

// A heatCell has a Text only if it stands out.
type heatCell struct{ Class, Text string }

// A distribution is a case's histogram of cards by their ratio to the group.
type distribution struct {
	*fleet.Column
	Bars      []bar
	X         axis
	NamedFrom percent
}

type bar struct {
	X, Y, Width, Height percent
	Slow                bool
	Cards               int
}

func verdictTone(v fleet.Verdict) string {
	switch {
	case v.Bad():
		return "bad"
	case v == fleet.OK:
		return "good"
	}
	return "doubtful"
}

func writeFleetHTML(w io.Writer, f *fleet.Fleet) error {
	page := fleetPage{Fleet: f}
	page.Notable, page.MoreNotable = firstOf(f.Notable(), mostNotable)
	for _, verdict := range fleet.Verdicts() {
		if n := f.Count(verdict); n > 0 {
			page.Badges = append(page.Badges, badge{verdictTone(verdict), fmt.Sprint(n, " ", verdict)})
		}
	}
	var groups []*fleet.Group
	groups, page.MoreGroups = firstOf(f.Groups, mostGroups)
	for _, g := range groups {
		page.Groups = append(page.Groups, newGroupSection(g))
	}
	return writePage(w, "fleet.html", "a fleet", page)
}

func firstOf[T any](all []T, most int) (first []T, more int) {
	return all[:min(len(all), most)], max(0, len(all)-most)
}

func newGroupSection(g *fleet.Group) groupSection {
	section := groupSection{Group: g}
	var columns []*fleet.Column
	columns, section.MoreColumns = firstOf(g.Columns, mostColumns)
	for k, column := range columns {
		section.Columns = append(section.Columns, newDistribution(column, k, g.Cards))
	}
	single, banded := g.Cards, []*fleet.Card(nil)
	if section.Banded = len(g.Cards) > singleRows+bandRows; section.Banded {
		single, banded = g.Cards[:singleRows], g.Cards[singleRows:]
	}
	for _, c := range single {
		section.Rows = append(section.Rows, newHeatRow(fmt.Sprintf("%s:%d", units.Text(c.Host), c.Index), columns, c))
	}
	for band := range slices.Chunk(banded, len(banded)/bandRows+1) {
		section.Rows = append(section.Rows, newHeatRow(fmt.Sprintf("%d from %s", len(band), units.Text(band[0].Host)), columns, band...))
	}
	return section
}

// newHeatRow shows the worst of some cards in each case.
func newHeatRow(name string, columns []*fleet.Column, cards ...*fleet.Card) heatRow {
	row := heatRow{Name: name}
	for k, column := range columns {
		worst, slow, failed := 0.0, false, false
		for _, c := range cards {
			worst, slow = max(worst, c.Ratios[k]), slow || c.IsSlowIn(column.ID)
			failed = failed || slices.ContainsFunc(c.Failures, func(f fleet.Failure) bool { return f.ID == column.ID })
		}
		shade, _ := slices.BinarySearch([]float64{0, 0.95, 0.98, 1.02, 1.05}, worst)
		cell := heatCell{Class: fmt.Sprint("h", shade)}
		if failed {
			cell = heatCell{"named", "✕"}
		} else if slow {
			cell = heatCell{"named", excess(worst)}
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}

// excess writes a ratio in three or four characters.
func excess(ratio float64) string {
	if ratio >= 1.995 {
		return fmt.Sprintf("%.0f×", ratio)
	}
	return fmt.Sprintf("%+.0f", 100*(ratio-1))
}

// newDistribution draws the counts on a logarithmic scale, so that one card shows beside thousands.
func newDistribution(column *fleet.Column, k int, cards []*fleet.Card) distribution {
	const bins, widest = 48, 0.5
	reach := column.Detectable - 1
	for _, c := range cards {
		reach = max(reach, c.Ratios[k]-1)
	}
	reach = 100 * min(reach, widest)
	step := roundUp(reach / 2)
	d := distribution{Column: column, X: axis{low: -1.2 * step, high: 2.2 * step}}
	for _, at := range []float64{-step, 0, step, 2 * step} {
		d.X.Ticks = append(d.X.Ticks, tick{d.X.at(at), fmt.Sprintf("%+g%%", at)})
	}
	d.X.Ticks[1].Label, d.NamedFrom = "0", d.X.at(100*(column.Detectable-1))
	var bars [bins]bar
	for _, c := range cards {
		if ratio := c.Ratios[k]; ratio > 0 {
			b := &bars[min(int(d.X.at(100*(ratio-1))*bins/100), bins-1)]
			b.Cards, b.Slow = b.Cards+1, b.Slow || c.IsSlowIn(column.ID)
		}
	}
	tallest := slices.MaxFunc(bars[:], func(a, b bar) int { return a.Cards - b.Cards }).Cards
	for i, b := range bars {
		if b.Cards > 0 {
			b.Height = percent(100 * math.Log(2*float64(b.Cards)) / math.Log(2*float64(tallest)))
			b.X, b.Y, b.Width = percent(i)*100/bins, 100-b.Height, 85.0/bins
			d.Bars = append(d.Bars, b)
		}
	}
	return d
}
