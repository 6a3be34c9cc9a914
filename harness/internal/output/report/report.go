// Package report writes results as a page, or in a format for another program.
//
// Names, messages and logs come from files and compilers. Every format keeps them as text.
package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// A FormatOf is one way to write a kind of report.
type FormatOf[T any] struct {
	Name, Extension string
	Write           func(io.Writer, T) error
}

// A Format is one way to write a Report.
type Format = FormatOf[*Report]

// Formats lists the formats.
var Formats = []Format{
	{"html", ".html", writeHTML},
	{"markdown", ".md", writeMarkdown},
	{"csv", ".csv", writeCSV},
	{"junit", ".xml", writeJUnit},
	{"gobench", ".txt", writeGobench},
}

// A Report is one or more runs, of which the first is the baseline.
type Report struct{ runs []*run }

// A run is a result with what every format derives from it.
type run struct {
	*record.Result
	Name   string
	Limits roofline.Limits
	// Comparison is with the baseline, and nil for the baseline itself.
	Comparison *compare.Comparison
}

// Add appends a result, and compares it with the first.
func (r *Report) Add(name string, result *record.Result, threshold float64) {
	added := &run{Result: result, Name: oneLine(name), Limits: roofline.Of(result)}
	if len(r.runs) > 0 {
		added.Comparison = compare.Results(r.runs[0].Result, result, threshold)
	}
	r.runs = append(r.runs, added)
}

// A remark is why a case did not pass, or one of its warnings.
type remark struct {
	ID, Kind, Text string
	Failure        bool
}

// Remarks lists the failures, then the warnings, and then the skipped cases.
func (r *run) Remarks() []remark {
	var failures, warnings, skips []remark
	for _, c := range r.Cases {
		ending := remark{c.ID, string(c.Status), units.Text(strings.ReplaceAll(c.Message, "\r\n", "\n")), c.Status.Failed()}
		if ending.Failure {
			failures = append(failures, ending)
		} else if c.Status == record.Skipped {
			skips = append(skips, ending)
		}
		for _, warning := range c.Warnings {
			warnings = append(warnings, remark{ID: c.ID, Kind: "warning", Text: units.Text(warning)})
		}
	}
	return slices.Concat(failures, warnings, skips)
}

// DeviceName is never empty.
func (r *run) DeviceName() string { return cmp.Or(oneLine(r.Device.Name), "Unnamed device") }

// Facts describes the runtime and the settings in short phrases.
func (r *run) Facts() []string {
	var facts []string
	add := func(known bool, format string, args ...any) {
		if known {
			facts = append(facts, oneLine(fmt.Sprintf(format, args...)))
		}
	}
	d, s := r.Device, r.Settings
	add(d.Platform+d.DriverVersion != "", "%s %s", d.Platform, d.DriverVersion)
	add(d.ComputeUnits > 0, "%d compute units", d.ComputeUnits)
	add(d.GlobalMemory > 0, "%.3g GiB", float64(d.GlobalMemory)/(1<<30))
	if r.IsBurn() {
		add(true, "a burn of %v", s.Burn)
		s.Rounds, s.Cache = 0, ""
	}
	if t := r.Telemetry; t != nil {
		add(t.PowerLimitW > 0, "limited to %.0f W", t.PowerLimitW)
		add(t.Link.Width > 0 && t.Link.Generation > 0, "PCIe %d ×%d", t.Link.Generation, t.Link.Width)
	}
	add(s.Rounds == 1, "1 round")
	add(s.Rounds > 1, "%d rounds", s.Rounds)
	add(s.Cache != "", "%s cache", s.Cache)
	add(len(s.Defines) > 0, "defines %s", s.Defines)
	add(s.BuildOpts != "", "built with %s", s.BuildOpts)
	add(!r.Started.IsZero(), "%s", units.Started(r.Result))
	add(r.Unfinished, "cut short")
	notBegun := len(r.NotBegun())
	add(notBegun > 0, "%d of %d cases not begun", notBegun, len(r.Plan))
	return facts
}

// oneLine keeps text from starting a line of its own, where a format would give it a meaning.
func oneLine(text string) string { return units.Text(strings.Join(strings.Fields(text), " ")) }
