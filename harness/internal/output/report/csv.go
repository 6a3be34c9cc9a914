package report

import (
	"encoding/csv"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"

	"golang.org/x/perf/benchmath"
)

var csvHeader = []string{
	"id", "benchmark", "variant", "dataset", "params", "status",
	"kernel_ns", "kernel_ns_low", "kernel_ns_high", "rounds", "gb_per_s", "gflop_per_s", "gitems_per_s", "limit", "share_of_limit",
	"verdict", "ratio", "ratio_low", "ratio_high", "result", "device", "driver", "message", "warnings",
	"date", "host", "compile_ns",
}

// writeCSV writes a row for each case of each run. The last columns are the parameters, by name.
func writeCSV(w io.Writer, report *Report) error {
	// The column params has them all in any case.
	const mostParams = 200
	known := record.Values{}
	for _, r := range report.runs {
		for _, c := range r.Cases {
			maps.Copy(known, c.Params)
		}
	}
	params, _ := firstOf(known.Names(), mostParams)
	table := [][]string{slices.Clone(csvHeader)}
	for _, name := range params {
		for slices.Contains(table[0], name) {
			name = "param_" + name
		}
		table[0] = append(table[0], inert(name))
	}
	for _, r := range report.runs {
		compared := map[*record.Case]compare.Row{}
		if r.Comparison != nil {
			for _, row := range r.Comparison.Rows {
				compared[row.New] = *row
			}
		}
		for _, c := range r.Cases {
			row := csvRow(r, c, compared[c])
			for _, name := range params {
				row = append(row, paramCell(c.Params[name]))
			}
			table = append(table, row)
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}

func csvRow(r *run, c *record.Case, row compare.Row) []string {
	medians := c.RoundMedians()
	var median benchmath.Summary
	if len(medians) > 0 {
		median = benchmath.AssumeNothing.Summary(benchmath.NewSample(medians, &benchmath.DefaultThresholds), compare.Confidence)
	}
	rate := func(work int) string { return number(float64(work) / c.KernelNS) }
	share, _ := r.Limits.Share(c)
	date := map[bool]string{false: r.Started.UTC().Format(time.RFC3339)}[r.Started.IsZero()]
	return []string{
		inert(c.ID), inert(c.Benchmark), inert(c.Variant), inert(c.Dataset), inert(c.Params.String()), string(c.Status),
		number(c.KernelNS), number(median.Lo), number(median.Hi), strconv.Itoa(len(medians)),
		rate(c.Bytes), rate(c.Flops), rate(c.Items), inert(string(share.Limit)), number(share.Fraction),
		string(row.Verdict), number(row.Ratio), number(row.Low), number(row.High),
		inert(r.Name), inert(r.Device.Name), inert(r.Device.DriverVersion), inert(c.Message), inert(strings.Join(c.Warnings, "\n")),
		date, inert(r.Host.Name), number(c.CompileNS),
	}
}

// paramCell leaves a negative number a number.
func paramCell(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return inert(text)
	}
	return record.FormatValue(value)
}

// number leaves the cell empty for a figure that is absent.
func number(value float64) string {
	if !(value > 0) || math.IsInf(value, 0) {
		return ""
	}
	return strconv.FormatFloat(value, 'g', 12, 64)
}

// formulaStart finds where a spreadsheet would start a formula. Some split cells at ; or a tab too.
var formulaStart = regexp.MustCompile(`(^|[;\t\n])([ \t\n"]*[=+\-@])`)

// inert puts an apostrophe, a spreadsheet's mark of text, before whatever could be a formula.
func inert(text string) string { return formulaStart.ReplaceAllString(units.Text(text), "$1'$2") }
