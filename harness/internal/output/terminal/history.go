package terminal

import (
	"fmt"
	"io"

	"clsuite/harness/internal/analysis/history"
	"clsuite/harness/internal/output/units"

	"github.com/jedib0t/go-pretty/v6/text"
)

// History writes each device's changes, night by night, and then the summary.
func History(w io.Writer, h *history.History) {
	for _, d := range h.Devices {
		fmt.Fprintf(w, "%s\n%s\n", units.Text(d.Name), d.Span())
		for _, e := range d.Events {
			fmt.Fprintf(w, "\n%s: %s, after %s\n", history.Date(e.Started), units.Text(e.File), units.Text(e.Previous))
			for _, differs := range e.Differences {
				fmt.Fprintln(w, units.Text(fmt.Sprintf("  %s: %s → %s", differs.What, differs.Base, differs.New)))
			}
			var rows [][]any
			for _, c := range e.Changes {
				tone := map[history.Kind]text.Color{history.Failed: bad, history.Slower: bad, history.Faster: good, history.Fixed: good}[c.Kind]
				rows = append(rows, []any{units.Text(c.ID), tint(w, tone, string(c.Kind)), units.Time(c.BeforeNS), units.Time(c.AfterNS), units.Ratio(c.Ratio), units.Text(c.Remark())})
			}
			Table(w, []any{"case", "change", "before", "after", "ratio", ""}, rows, "before", "after", "ratio")
		}
		fmt.Fprintln(w)
	}
	for _, c := range h.Flakes {
		fmt.Fprintln(w, units.Text(fmt.Sprintf("%s was %s for one night, in %s", c.ID, c.Status, c.Result)))
	}
	fmt.Fprintln(w, h.Summary())
}
