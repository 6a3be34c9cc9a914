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

// SideBySide writes one table for the results of several devices, and then their cases' messages.
func SideBySide(w io.Writer, results []*record.Result) {
	header := []any{"case"}
	var headings []string
	for _, result := range results {
		d := result.Device
		heading := fmt.Sprintf("device %d", d.Index)
		header, headings = append(header, heading), append(headings, heading)
		fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf("Device %d: %s %s", d.Index, units.Device(d), units.Text(cmp.Or(d.PCI, d.UUID)))))
	}
	var rows [][]any
	var all []*record.Case
	rowOf, byVariant := map[string]int{}, slices.ContainsFunc(results, hasSeveralVariants)
	for column, result := range results {
		for _, c := range result.Cases {
			key := c.ID
			if !byVariant {
				key = anyVariant(c)
			}
			if _, known := rowOf[key]; !known {
				rowOf[key] = len(rows)
				rows = append(rows, append([]any{units.Text(c.ID)}, slices.Repeat([]any{""}, len(results))...))
			}
			row := rows[rowOf[key]]
			if row[0] != units.Text(c.ID) {
				row[0] = units.Text(key)
			}
			row[1+column] = cmp.Or(units.Time(c.KernelNS), status(w, c.Status))
			named := *c
			named.ID = headings[column] + ": " + c.ID
			all = append(all, &named)
		}
	}
	fmt.Fprintln(w)
	Table(w, header, rows, headings...)
	sharedMessages(w, all)
}

// anyVariant is a case's id without its variant, which differs between kinds of device.
func anyVariant(c *record.Case) string {
	return strings.Replace(c.ID, "/"+c.Variant+"/", "/*/", 1)
}

func hasSeveralVariants(result *record.Result) bool {
	seen := map[string]bool{}
	for _, c := range result.Cases {
		seen[anyVariant(c)] = true
	}
	return len(seen) < len(result.Cases)
}
