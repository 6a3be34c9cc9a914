package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
)

// A grid sets cases in named rows and columns, each in the order in which it first comes up.
type grid struct {
	rows, columns []string
	cases         map[string]map[string]*record.Case
}

func (g *grid) add(row, column string, c *record.Case) {
	if g.cases == nil {
		g.cases = map[string]map[string]*record.Case{}
	}
	if g.cases[row] == nil {
		g.rows, g.cases[row] = append(g.rows, row), map[string]*record.Case{}
	}
	if !slices.Contains(g.columns, column) {
		g.columns = append(g.columns, column)
	}
	g.cases[row][column] = c
}

func (g *grid) table(first doc.Column[string], kind doc.Kind, cell func(*record.Case) doc.Cell) doc.Table {
	columns := []doc.Column[string]{first}
	for _, column := range g.columns {
		columns = append(columns, doc.Cells(kind, column, "", func(row string) doc.Cell {
			if c := g.cases[row][column]; c != nil {
				return cell(c)
			}
			return doc.Cell{}
		}))
	}
	return doc.NewTable(g.rows, columns...)
}

// checkDocument has a table for each benchmark, and then the cases' messages and a count. Benchmarks that have just one
// setting, as captured folders do, share a table if there are several.
func checkDocument(result *record.Result) *doc.Document {
	d := doc.Of(doc.Paragraph("Device: " + Device(result.Device)))
	var benchmarks [][]*record.Case
	for rest := result.Cases; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(c *record.Case) bool { return c.Benchmark != rest[0].Benchmark })
		if end < 0 {
			end = len(rest)
		}
		benchmarks, rest = append(benchmarks, rest[:end]), rest[end:]
	}
	if plain := doc.Where(benchmarks, hasOneSetting); len(plain) > 1 {
		d.Add(benchmarkTable(slices.Concat(plain...)))
		benchmarks = slices.DeleteFunc(benchmarks, hasOneSetting)
	}
	d.Add(doc.Each(benchmarks, checkTable)...)
	allowed := doc.Where(result.Cases, func(c *record.Case) bool { return !c.RuledOut })
	t := result.Tally()
	return d.Add(Merged(Notes(allowed...)), doc.Textf("%d passed, %d failed, %d skipped", t.Passed, t.Failed, t.Skipped))
}

func hasOneSetting(cases []*record.Case) bool {
	return !slices.ContainsFunc(cases, func(c *record.Case) bool {
		return c.Overrides.String() != "" || c.RuledOut || c.Dataset != cases[0].Dataset
	})
}

// benchmarkTable has a row for each benchmark and a column for each variant.
func benchmarkTable(cases []*record.Case) doc.Block {
	var g grid
	for _, c := range cases {
		g.add(c.Benchmark+", "+c.Dataset, c.Variant, c)
	}
	return doc.As(doc.Finding, g.table(doc.Text("benchmark", "", func(row string) string { return row }), doc.Statuses, Status))
}

// checkTable has a row for each setting and a column for each variant. It only counts the made-up sizes that the
// manifest rules out.
func checkTable(cases []*record.Case) doc.Block {
	var g grid
	var ruledOut []string
	var reason string
	for _, c := range cases {
		if setting := c.Overrides.String(); !c.RuledOut {
			g.add(cmp.Or(setting, "as it stands"), c.Variant, c)
		} else if !slices.Contains(ruledOut, setting) {
			ruledOut, reason = append(ruledOut, setting), c.Message
		}
	}
	// A fault that the dataset's own size has too, such as a broken script, is not the sizes' doing.
	failsAlike := func(c *record.Case) bool { return !c.Boundary && strings.HasPrefix(c.Message, reason) }
	if slices.ContainsFunc(cases, failsAlike) {
		ruledOut = nil
	}
	if ruledOut != nil && !slices.ContainsFunc(cases, func(c *record.Case) bool { return c.Boundary && !c.RuledOut }) {
		reason += "\nSo no boundary size was tried. List sizes that the manifest allows, as in edges = [{ n = 64 }]."
	}
	settings := doc.Text(cases[0].Benchmark+", "+cases[0].Dataset, "", func(setting string) string { return setting })
	return doc.As(doc.Finding, g.table(settings, doc.Statuses, Status), doc.If(ruledOut != nil, doc.Textf(
		"Made-up sizes that the manifest rules out: %d (%s). The last: %s",
		len(ruledOut), strings.Join(ruledOut, " "), reason)))
}

// sideBySide has one table for the results of several devices, and then their cases' messages.
func sideBySide(results []*record.Result) *doc.Document {
	var g grid
	var devices []string
	var notes doc.Notes
	titles, byVariant := map[string]string{}, slices.ContainsFunc(results, hasSeveralVariants)
	for _, result := range results {
		d := result.Device
		devices = append(devices, doc.Join(" ", fmt.Sprintf("Device %d:", d.Index), Device(d), d.Card().Label()))
		column := fmt.Sprint("device ", d.Index)
		for _, c := range result.Cases {
			row := anyVariant(c)
			if byVariant {
				row = c.ID
			}
			// A row keeps its variant if all devices ran the same one.
			if titles[row] = cmp.Or(titles[row], c.ID); titles[row] != c.ID {
				titles[row] = row
			}
			g.add(row, column, c)
		}
		for _, note := range Notes(result.Cases...) {
			note.Subject = column + ": " + note.Subject
			notes = append(notes, note)
		}
	}
	table := g.table(doc.ID("case", "", func(row string) string { return titles[row] }), doc.Numbers, timeOrStatus)
	return doc.Of(doc.Paragraph(strings.Join(devices, "\n")), table, Merged(notes))
}

func timeOrStatus(c *record.Case) doc.Cell {
	if c.KernelNS > 0 {
		return doc.Cell{Text: doc.Duration(c.KernelNS), Number: c.KernelNS}
	}
	return Status(c)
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
