// Package units writes times, rates and names as every kind of output shows them.
package units

import (
	"fmt"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// Duration writes nanoseconds with three or four significant digits.
func Duration(ns float64) string { return scaled(ns, "ns", "µs", "ms", "s") }

// Time is Duration for a time that may be absent.
func Time(ns float64) string {
	if ns <= 0 {
		return ""
	}
	return Duration(ns)
}

// Spread writes how far a case's rounds lie apart, or "" if it has fewer than two.
func Spread(c *record.Case) string {
	if share, known := c.Spread(); known {
		return fmt.Sprintf("±%.1f%%", 100*share)
	}
	return ""
}

// Rate writes a case's work per second: its flops if it counts any, and its bytes, else its items.
func Rate(c *record.Case) string {
	if c.KernelNS == 0 {
		return ""
	}
	if kind, rate := roofline.Measured(c); kind == roofline.Launch {
		return kind.Format(rate)
	}
	perSecond := func(count int) float64 { return float64(count) * 1e9 / c.KernelNS }
	var rates []string
	if c.Flops > 0 {
		unit := map[bool]string{false: "FLOP/s", true: "OP/s"}[c.OnIntegers()]
		rates = append(rates, scaled(perSecond(c.Flops), "", "k", "M", "G", "T")+unit)
	}
	if c.Bytes > 0 {
		rates = append(rates, scaled(perSecond(c.Bytes), "", "k", "M", "G")+"B/s")
	}
	if c.Items > 0 && len(rates) == 0 {
		rates = append(rates, scaled(perSecond(c.Items), "", "k", "M", "G")+"items/s")
	}
	return strings.Join(rates, ", ")
}

// scaled writes value in the largest of units, which go up by thousands, that leaves it at 1 or more.
func scaled(value float64, units ...string) string {
	for len(units) > 1 && value >= 999.95 {
		value, units = value/1000, units[1:]
	}
	decimals := 1
	if value < 99.995 {
		decimals = 2
	} else if value >= 999.95 {
		decimals = 0
	}
	return fmt.Sprintf("%.*f %s", decimals, value, units[0])
}

// StageRate writes a chunk's bytes per second, or "" for another stage.
func StageRate(stage record.Stage) string {
	if stage.GBPerS == 0 {
		return ""
	}
	return scaled(stage.GBPerS*1e9, "", "k", "M", "G") + "B/s"
}

// IntervalHeading stands over the ratios' intervals.
func IntervalHeading() string { return fmt.Sprintf("%.0f%% interval", 100*compare.Confidence) }

// Rounds writes how many rounds stand behind a row's ratio.
func Rounds(row *compare.Row) string {
	if row.Ratio == 0 {
		return ""
	}
	return fmt.Sprintf("%d+%d", row.BaseRounds, row.NewRounds)
}

// Ratio writes one that may be absent.
func Ratio(ratio float64) string {
	if ratio == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f×", ratio)
}
