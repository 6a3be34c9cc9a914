package terminal

import (
	"fmt"
	"io"
	"strings"

	"clsuite/harness/internal/analysis/fleet"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"

	"github.com/jedib0t/go-pretty/v6/text"
)

// Fleet writes the groups, the cards to look at, and the count of each verdict.
func Fleet(w io.Writer, f *fleet.Fleet) {
	const mostCards = 200
	for _, g := range f.Groups {
		paragraph(w, units.Text(g.Title()), g.Remarks())
	}
	notable := f.Notable()
	for _, c := range notable[:min(len(notable), mostCards)] {
		tone := map[bool]text.Color{false: doubtful, true: bad}[c.Verdict.Bad()]
		heading := tint(w, tone, string(c.Verdict)) + ": " + units.Text(c.Name())
		if c.Model != "" {
			heading += " (" + units.Text(c.Identity()) + ")"
		}
		paragraph(w, heading, c.Reasons())
	}
	if more := len(notable) - mostCards; more > 0 {
		fmt.Fprintf(w, "And %d more cards to look at, which --json and -o FILE.csv list.\n\n", more)
	}
	fmt.Fprintln(w, f.Summary())
}

func paragraph(w io.Writer, heading string, lines []string) {
	fmt.Fprintln(w, heading)
	for _, line := range lines {
		fmt.Fprintln(w, "   ", strings.ReplaceAll(units.Text(line), "\n", " "))
	}
	fmt.Fprintln(w)
}

// NodeProgress returns a function that counts the nodes in each state: in place on a terminal, and
// else in a line for each change, which log repeats while nothing changes.
func NodeProgress(w io.Writer, log *ProgressLog) func([]record.Node) {
	var shown string
	return func(nodes []record.Node) {
		in := map[record.NodeState]int{}
		for _, node := range nodes {
			in[node.State]++
		}
		line := fmt.Sprintf("nodes: %d pending, %d running, %d done, %d failed",
			in[record.NodePending], in[record.NodeRunning], in[record.NodeDone], in[record.NodeFailed])
		switch {
		case line == shown:
		case IsTerminal(w) && in[record.NodePending]+in[record.NodeRunning] > 0:
			fmt.Fprintf(w, "%-*s\r", len(shown), line)
		default:
			fmt.Fprintf(w, "%-*s\n", map[bool]int{true: len(shown)}[IsTerminal(w)], line)
		}
		shown = line
		log.Set(line)
	}
}
