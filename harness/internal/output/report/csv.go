package report

import (
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"

	"golang.org/x/perf/benchmath"
)

var csvHeader = []string{
	"id", "benchmark", "variant", "dataset", "params", "status",
	"kernel_ns", "kernel_ns_low", "kernel_ns_high", "rounds", "gb_per_s", "gflop_per_s", "gitems_per_s", "limit", "share_of_limit",
	"verdict", "ratio", "ratio_low", "ratio_high", "result", "device", "driver", "message", "warnings",
}

// writeCSV writes a row for each case of each run.
func writeCSV(w io.Writer, report *Report) error {
	table := [][]string{csvHeader}
	for _, r := range report.runs {
		compared := map[*record.Case]compare.Row{}
		if r.Comparison != nil {
			for _, row := range r.Comparison.Rows {
				compared[row.New] = *row
			}
		}
		for _, c := range r.Cases {
			table = append(table, csvRow(r, c, compared[c]))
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
	return []string{
		inert(c.ID), inert(c.Benchmark), inert(c.Variant), inert(c.Dataset), inert(c.Params.String()), string(c.Status),
		number(c.KernelNS), number(median.Lo), number(median.Hi), strconv.Itoa(len(medians)),
		rate(c.Bytes), rate(c.Flops), rate(c.Items), inert(string(share.Limit)), number(share.Fraction),
		string(row.Verdict), number(row.Ratio), number(row.Low), number(row.High),
		inert(r.Name), inert(r.Device.Name), inert(r.Device.DriverVersion), inert(c.Message), inert(strings.Join(c.Warnings, "\n")),
	}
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
