package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Title names the row's case, and both variants if they differ.
func (r *Row) Title() string {
	if r.BaseID == "" {
		return r.ID
	}
	return strings.Replace(r.ID, "/", "/"+r.Base.Variant+"→", 1)
}

// RatioText returns text such as "1.302×", or "" if the row has no ratio.
func (r *Row) RatioText() string {
	if r.Ratio == 0 {
		return ""
	}
	return figure(r.Ratio) + "×"
}

// IntervalText returns text such as "1.281–1.322", or "" if the row has no interval.
func (r *Row) IntervalText() string {
	if r.Low == 0 {
		return ""
	}
	return figure(r.Low) + "–" + figure(r.High)
}

func figure(ratio float64) string {
	if ratio < 0.01 {
		return fmt.Sprintf("%.2g", ratio)
	}
	return fmt.Sprintf("%.*f", min(3, max(0, 3-int(math.Log10(ratio)))), ratio)
}

// Summary counts the verdicts and gives the geometric mean, in a sentence or two.
func (c *Comparison) Summary() string {
	var counts []string
	for _, verdict := range Verdicts {
		if count := c.Count(verdict); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, verdict))
		}
	}
	summary := fmt.Sprintf("At a threshold of %.4g%%: %s.", 100*c.Threshold, strings.Join(counts, ", "))
	if len(counts) == 0 {
		return "There are no cases."
	}
	if c.GeomeanCases > 1 {
		summary += fmt.Sprintf(" The geometric mean of the %d ratios is %s×.", c.GeomeanCases, figure(c.Geomean))
	}
	if slices.ContainsFunc(c.Rows, func(row *Row) bool { return row.SetAside > 0 }) {
		summary += " Some rounds found the cores in another state, and were set aside."
	}
	return summary
}
