// Package speedup sets each variant of a run against one of them. docs/statistics.md explains the method.
package speedup

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// DefaultBase is the variant against which the others are set, unless the user names another.
const DefaultBase = "portable"

// An Estimate is a speed-up with its confidence interval. What is not known is 0.
type Estimate struct{ Ratio, Low, High float64 }

// A Row is a case beside the same case of the base variant.
type Row struct {
	Estimate
	Case, Base *record.Case
	// NS is the case's time for the base's work, so that Ratio is the base's time over NS.
	NS float64
}

// A Mean is the geometric mean of one variant's speed-ups.
type Mean struct {
	Estimate
	Variant string
	// Cases counts the rows in the mean, and LeftOut those in which a side has no time.
	Cases, LeftOut int
}

// A Table holds the speed-ups of a run. It has no rows unless a case ran in the base variant and in another.
type Table struct {
	Base  string
	Rows  []Row
	Means []Mean
}

// setting is a case's id without its variant.
func setting(c *record.Case) string { return strings.Replace(c.ID, "/"+c.Variant+"/", "/", 1) }

// Bases lists the variants that share a setting with another variant, in the order of the cases.
func Bases(cases []*record.Case) (variants []string) {
	count := map[string]int{}
	for _, c := range cases {
		count[setting(c)]++
	}
	for _, c := range cases {
		if count[setting(c)] > 1 && !slices.Contains(variants, c.Variant) {
			variants = append(variants, c.Variant)
		}
	}
	return variants
}

// Of sets the variants of a result against base. For "", that is DefaultBase, or the first variant of a run without it.
func Of(result *record.Result, base string) Table {
	bases := Bases(result.Cases)
	if len(bases) == 0 || result.StatusesOnly() {
		return Table{}
	}
	if base == "" && !slices.Contains(bases, DefaultBase) {
		base = bases[0]
	}
	t, ofSetting := Table{Base: cmp.Or(base, DefaultBase)}, map[string]*record.Case{}
	for _, c := range result.Cases {
		if c.Variant == t.Base {
			ofSetting[setting(c)] = c
		}
	}
	ofVariant := map[string][]Row{}
	for _, c := range result.Cases {
		if base := ofSetting[setting(c)]; base != nil && c.Variant != t.Base {
			row := newRow(c, base)
			t.Rows, ofVariant[c.Variant] = append(t.Rows, row), append(ofVariant[c.Variant], row)
		}
	}
	for _, variant := range bases {
		if rows := ofVariant[variant]; rows != nil {
			t.Means = append(t.Means, meanOf(variant, rows))
		}
	}
	return t
}

func newRow(c, base *record.Case) Row {
	work := compare.WorkRatio(base, c)
	row := Row{Case: c, Base: base, NS: c.KernelNS / work}
	if c.KernelNS <= 0 || base.KernelNS <= 0 {
		return row
	}
	row.Ratio = base.KernelNS / row.NS
	own, bases := c.RoundMedians(), base.RoundMedians()
	if len(own) == 0 || len(bases) == 0 {
		return row
	}
	if low, high, ok := stats.NewRanks(own, bases).Interval(compare.Confidence); ok {
		row.Low, row.High = min(work*math.Exp(low), row.Ratio), max(work*math.Exp(high), row.Ratio)
	}
	return row
}

// meanOf assumes that the rows' errors are independent, so their intervals' half-widths add in quadrature.
func meanOf(variant string, rows []Row) Mean {
	m := Mean{Variant: variant}
	var sum, below, above float64
	allHaveIntervals := true
	for _, row := range rows {
		if row.Ratio == 0 {
			m.LeftOut++
			continue
		}
		m.Cases, sum = m.Cases+1, sum+math.Log(row.Ratio)
		below, above = math.Hypot(below, math.Log(row.Ratio/row.Low)), math.Hypot(above, math.Log(row.High/row.Ratio))
		allHaveIntervals = allHaveIntervals && row.Low > 0
	}
	if count := float64(m.Cases); count > 0 {
		if m.Ratio = math.Exp(sum / count); allHaveIntervals {
			m.Low, m.High = math.Exp((sum-below)/count), math.Exp((sum+above)/count)
		}
	}
	return m
}
