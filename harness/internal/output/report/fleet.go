package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/analysis/fleet"
	"clsuite/harness/internal/output/units"
)

// FleetFormats lists the ways to write the verdict on a fleet.
func FleetFormats() []FormatOf[*fleet.Fleet] {
	return []FormatOf[*fleet.Fleet]{
		{"html", ".html", writeFleetHTML},
		{"markdown", ".md", writeFleetMarkdown},
		{"csv", ".csv", writeFleetCSV},
	}
}

func writeFleetMarkdown(w io.Writer, f *fleet.Fleet) error {
	var m markdown
	m.printf("### Fleet\n\n**%s**\n\n", f.Summary())
	var rows [][]string
	for _, c := range f.Notable() {
		reasons := c.Reasons()
		for i := range reasons {
			reasons[i] = plain(reasons[i])
		}
		rows = append(rows, []string{plain(c.Name()), string(c.Verdict), strings.Join(reasons, "<br>"), plain(c.Identity())})
	}
	m.table([]column{{"Card", false}, {"Verdict", false}, {"Why", false}, {"Identity", false}}, rows)
	for _, g := range f.Groups {
		m.printf("#### %s\n\n", plain(g.Title()))
		for _, remark := range g.Remarks() {
			m.printf("- %s\n", plain(remark))
		}
		m.printf("\n")
		rows = nil
		for _, c := range g.Columns {
			rows = append(rows, []string{plain(c.ID), units.Time(c.CentreNS), fmt.Sprintf("%.1f%%", 100*c.Scatter), units.Ratio(c.Detectable), units.Ratio(c.BaselineRatio)})
		}
		m.folded(fmt.Sprintf("The cases (%d)", len(rows)),
			[]column{{"Case", false}, {"Typical time", true}, {"Scatter", true}, {"Named from", true}, {"Against the baseline", true}}, rows)
	}
	return m.finish(w)
}

// writeFleetCSV writes a row for each case of each card, and one for a card without cases. The
// findings stand in a card's first row alone.
func writeFleetCSV(w io.Writer, f *fleet.Fleet) error {
	columnsOf := map[*fleet.Card][]*fleet.Column{}
	for _, g := range f.Groups {
		for _, c := range g.Cards {
			columnsOf[c] = g.Columns
		}
	}
	table := csv.NewWriter(w)
	// The writer keeps its first error for Error.
	_ = table.Write([]string{"host", "index", "uuid", "pci", "device", "verdict", "id", "status", "ratio", "centre_ns", "findings", "result"})
	for _, c := range f.Cards {
		cases := caseCells(c, columnsOf[c])
		findings, index := strings.Join(c.Reasons(), "\n"), ""
		if c.Model != "" {
			index = strconv.Itoa(c.Index)
		}
		for _, cells := range cases {
			_ = table.Write(slices.Concat([]string{inert(c.Host), index, inert(c.UUID), inert(c.PCI), inert(c.Model), string(c.Verdict)},
				cells, []string{inert(findings), inert(c.File)}))
			findings = ""
		}
	}
	table.Flush()
	return table.Error()
}

// caseCells returns the id, the status, the ratio and the group's time of each of a card's cases.
func caseCells(c *fleet.Card, columns []*fleet.Column) (rows [][]string) {
	for _, failure := range c.Failures {
		rows = append(rows, []string{inert(failure.ID), string(failure.Status), "", ""})
	}
	for k, column := range columns {
		if c.Ratios[k] > 0 {
			status := cmp.Or(map[bool]fleet.Verdict{true: fleet.Slow}[c.IsSlowIn(column.ID)], fleet.OK)
			rows = append(rows, []string{inert(column.ID), string(status), number(c.Ratios[k]), number(column.CentreNS)})
		}
	}
	if len(rows) == 0 {
		return [][]string{{"", "", "", ""}}
	}
	return rows
}
