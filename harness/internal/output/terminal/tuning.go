package terminal

import (
	"fmt"
	"io"

	"clsuite/harness/internal/analysis/tuning"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

const candidatesShown = 10

// TuningProgress says in a few words how a search stands.
func TuningProgress(o *tuning.Outcome) string {
	text := fmt.Sprintf("%d of %d tried", len(o.Candidates), o.Combinations)
	if ranked := o.Ranked(); len(ranked) > 0 {
		text += ", best " + units.Duration(ranked[0].KernelNS)
	}
	return text
}

// Tuning writes the fastest candidates and the failed ones, the finals, and what was chosen.
func Tuning(w io.Writer, o *tuning.Outcome) {
	fmt.Fprintf(w, "Device: %s\nCase:   %s\n\nTried %d of %d candidates:\n\n", units.Device(o.Device), units.Text(o.ID), len(o.Candidates), o.Combinations)
	title := func(c *tuning.Candidate) string {
		if c == o.Candidates[0] {
			return units.Text(c.Defines.String()) + " (default)"
		}
		return units.Text(c.Defines.String())
	}
	var rows [][]any
	for rank, c := range o.Ranked() {
		if rank < candidatesShown || c == o.Candidates[0] {
			rows = append(rows, []any{rank + 1, title(c), status(w, c.Status), units.Duration(c.KernelNS)})
		}
	}
	var failures []*record.Case
	for _, c := range o.Candidates {
		if c.Status != record.Pass {
			rows = append(rows, []any{"", title(c), status(w, c.Status), ""})
			failures = append(failures, &record.Case{ID: title(c), Status: c.Status, Message: c.Message})
		}
	}
	Table(w, []any{"rank", "defines", "status", "time"}, rows, "rank", "time")
	sharedMessages(w, failures)
	finals(w, o)
	fmt.Fprintf(w, "\n%s\n", conclusion(o.Chosen))
}

func finals(w io.Writer, o *tuning.Outcome) {
	if len(o.Finals) == 0 {
		return
	}
	fmt.Fprint(w, "\nMeasured again, in turn with the default:\n\n")
	var rows [][]any
	for _, row := range o.Finals {
		rows = append(rows, []any{units.Text(row.ID), verdict(w, row.Verdict), units.Time(row.BaseNS), units.Time(row.NewNS), row.RatioText(), row.IntervalText(), units.Rounds(row)})
	}
	Table(w, []any{"defines", "verdict", "default", "time", "ratio", units.IntervalHeading(), "rounds"}, rows, "default", "time", "ratio", "rounds")
}

func conclusion(chosen *tuning.Entry) string {
	if chosen == nil {
		return "No candidate passed."
	}
	defines, time := units.Text(chosen.Defines.String()), units.Duration(chosen.KernelNS)
	switch chosen.Choice {
	case tuning.Faster:
		return fmt.Sprintf("Chosen: %s, at %s. That is %.2f× the default's speed.", defines, time, chosen.DefaultNS/chosen.KernelNS)
	case tuning.Fixed:
		return fmt.Sprintf("Chosen: %s, at %s. The default does not pass.", defines, time)
	case tuning.Unconfirmed:
		return fmt.Sprintf("Chosen: %s, at %s. It is the best so far, and no gain has been confirmed.", defines, time)
	}
	return fmt.Sprintf("Chosen: %s, at %s. No gain was confirmed, so the default stays.", defines, time)
}
