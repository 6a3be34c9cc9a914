package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// Check writes a table for each benchmark, with a row for each setting and a column for each
// variant. Then come the cases' messages, and a count.
func Check(w io.Writer, result *record.Result) {
	fmt.Fprintf(w, "Device: %s\n", units.Device(result.Device))
	for rest := result.Cases; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(c *record.Case) bool { return c.Benchmark != rest[0].Benchmark })
		if end < 0 {
			end = len(rest)
		}
		fmt.Fprintln(w)
		checkTable(w, allowed(rest[:end]))
		countRuledOut(w, rest[:end])
		rest = rest[end:]
	}
	sharedMessages(w, allowed(result.Cases))

	t := result.Tally()
	fmt.Fprintf(w, "\n%d passed, %d failed, %d skipped\n", t.Passed, t.Failed, t.Skipped)
}

// allowed leaves out the made-up sizes that a manifest rules out.
func allowed(cases []*record.Case) []*record.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *record.Case) bool { return c.RuledOut })
}

func countRuledOut(w io.Writer, cases []*record.Case) {
	var settings []string
	var reason string
	for _, c := range cases {
		if c.RuledOut && !slices.Contains(settings, c.Overrides.String()) {
			settings, reason = append(settings, c.Overrides.String()), c.Message
		}
	}
	if settings != nil {
		line := fmt.Sprintf("Made-up sizes that the manifest rules out: %d (%s). The last: %s", len(settings), strings.Join(settings, " "), reason)
		fmt.Fprintln(w, units.Text(line))
	}
}

func checkTable(w io.Writer, cases []*record.Case) {
	if len(cases) == 0 {
		return
	}
	header := []any{units.Text(cases[0].Benchmark + ", " + cases[0].Dataset)}
	for _, c := range cases {
		if !slices.Contains(header, any(c.Variant)) {
			header = append(header, c.Variant)
		}
	}
	var rows [][]any
	rowOf := map[string][]any{}
	for _, c := range cases {
		setting := cmp.Or(c.Overrides.String(), "as it stands")
		if rowOf[setting] == nil {
			rowOf[setting] = slices.Repeat([]any{""}, len(header))
			rowOf[setting][0] = units.Text(setting)
			rows = append(rows, rowOf[setting])
		}
		rowOf[setting][slices.Index(header, any(c.Variant))] = status(w, c.Status)
	}
	Table(w, header, rows)
}
