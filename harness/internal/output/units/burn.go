package units

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/record"

	"github.com/dustin/go-humanize"
)

// BurnRate writes a rate in a burn's unit, or "" for 0.
func BurnRate(rate float64, unit string) string {
	if !(rate > 0) {
		return ""
	}
	return scaled(rate, "", "k", "M", "G", "T") + Plural(unit) + "/s"
}

// Plural returns a burn's unit as it stands in a rate.
func Plural(unit string) string {
	if unit == "item" || unit == "execution" {
		return unit + "s"
	}
	return Text(unit)
}

// Clock writes a time within a burn, such as 1h2m3s.
func Clock(seconds float64) string { return (time.Duration(seconds+0.5) * time.Second).String() }

// Reading writes the card's state, such as "1755 MHz, 698 W, 74 °C (power limit)". It may be nil.
func Reading(r *record.Reading) string {
	if r == nil {
		return ""
	}
	parts := []string{known("%.0f MHz", r.ClockMHz), known("%.0f W", r.PowerW), known("%.0f °C", r.TemperatureC)}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
	if len(r.Throttle) > 0 {
		text += " (" + Text(health.Reasons(r.Throttle)) + ")"
	}
	return text
}

func known(format string, value float64) string {
	if !(value > 0) {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// A Figure is one line of a burn's summary. Its Value is "" where it is not known.
type Figure struct{ Name, Value string }

// BurnFigures sums up a case that may have no burn. Every case gets the same names.
func BurnFigures(c *record.Case) []Figure {
	b := cmp.Or(c.Burn, new(record.Burn))
	var traffic, energy string
	if c.Flops > 0 {
		traffic = BurnRate(b.SustainedRate*float64(c.Bytes)/float64(c.Flops), "B")
	}
	if b.JoulesPerUnit > 0 {
		energy = scaled(b.JoulesPerUnit*1e12, "pJ", "nJ", "µJ", "mJ", "J") + "/" + Text(b.Unit)
	}
	figures := []Figure{
		{"time", Clock(b.Seconds)},
		{"executions", humanize.Comma(int64(b.Executions))},
		{"wrong", humanize.Comma(int64(b.Errors))},
		{"hangs", known("%.0f", float64(b.Hangs))},
		{"device lost", known("%.0f", float64(b.Losses))},
		{"memory used", humanize.IBytes(uint64(max(0, b.MemoryBytes)))},
		{"burst rate", BurnRate(b.BurstRate, b.Unit)},
		{"sustained rate", BurnRate(b.SustainedRate, b.Unit)},
		{"sustained traffic", traffic},
		{"energy", energy},
		{"mean power", known("%.0f W", b.MeanPowerW)},
		{"busy", known("%.1f %%", b.BusyPercent)},
		{"lowest clock", known("%.0f MHz", b.MinClockMHz)},
		{"hottest", known("%.0f °C", b.MaxTemperatureC)},
		{"hottest memory", known("%.0f °C", b.MaxMemoryTemperatureC)},
	}
	for i := range figures {
		if c.Burn == nil {
			figures[i].Value = ""
		}
	}
	return figures
}

// Fault writes when a burn's fault came, and how the card stood.
func Fault(e record.BurnEvent) string {
	text := fmt.Sprintf("%s after %.3f s, at %s UTC", Text(string(e.Kind)), e.At, e.Time.UTC().Format(time.DateTime))
	if e.Execution > 0 {
		text += fmt.Sprintf(", in execution %d", e.Execution)
	}
	if state := Reading(e.Telemetry); state != "" {
		text += "; " + state
	}
	return text
}
