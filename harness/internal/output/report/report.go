// Package report writes results as a page, or in a format for another program.
//
// Names, messages and logs come from files and compilers. Every format keeps them as text.
package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/analysis/history"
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
	{"svg", ".svg", writeSVG},
}

// A Report is one or more runs, of which the first is the baseline.
type Report struct {
	runs      []*run
	threshold float64
}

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
	r.runs, r.threshold = append(r.runs, added), threshold
}

// Under the overview of a history, only the first result and the last few are shown whole.
const mostFolded = 12

// history is nil unless there are more than two results, and some are of one device.
func (r *Report) history() *history.History {
	if len(r.runs) <= 2 {
		return nil
	}
	var nights []*history.Night
	for _, added := range r.runs {
		nights = append(nights, history.NewNight(added.Name, added.Result))
	}
	h := history.Of(nights, history.Options{Metric: r.runs[0].Metric, Threshold: r.threshold})
	if len(h.Devices) == len(r.runs) {
		return nil
	}
	return h
}

// A remark is why a case did not pass, or one of its warnings.
type remark struct {
	ID, Kind, Text string
	Failure        bool
	// Others counts the further cases that have the same warning.
	Others int
}

// Also follows the id of a remark that concerns more cases.
func (r remark) Also() string {
	if r.Others == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", r.Others)
}

// Gist is the start of the text, for where that is folded.
func (r remark) Gist() string {
	const longest = 160
	return clip(oneLine(r.Text), longest)
}

// Remarks lists the failures, then the warnings, and then the skipped cases.
func (r *run) Remarks() []remark {
	var failures, warnings, skips []remark
	places := map[string]int{}
	for _, c := range r.Cases {
		ending := remark{ID: c.ID, Kind: string(c.Status), Text: units.Text(strings.ReplaceAll(c.Message, "\r\n", "\n")), Failure: c.Status.Failed()}
		if ending.Failure {
			failures = append(failures, ending)
		} else if c.Status == record.Skipped {
			skips = append(skips, ending)
		}
		if text := c.Disagreement(); text != "" {
			warnings = append(warnings, remark{ID: c.ID, Kind: "warning", Text: text})
		}
		for _, warning := range c.Warnings {
			if first, known := places[warning]; known {
				warnings[first].Others++
				continue
			}
			places[warning], warnings = len(warnings), append(warnings, remark{ID: c.ID, Kind: "warning", Text: units.Text(warning)})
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
	add(r.Metric == record.CompileTime, "compile times")
	add(s.Rounds > 0, "%s", r.roundsRun())
	add(s.Cache != "", "%s cache", s.Cache)
	add(len(s.Defines) > 0, "defines %s", s.Defines)
	add(s.BuildOpts != "", "built with %s", s.BuildOpts)
	add(!r.Started.IsZero(), "%s", units.Started(r.Result))
	add(r.Unfinished, "cut short")
	notBegun := len(r.NotBegun())
	add(notBegun > 0, "%d of %d cases not begun", notBegun, len(r.Plan))
	return facts
}

// roundsRun goes by the cases, which may have fewer rounds than were planned, or more.
func (r *run) roundsRun() string {
	planned := r.Settings.Rounds
	var counts []int
	for _, c := range r.Cases {
		if len(c.Rounds) > 0 {
			counts = append(counts, len(c.Rounds))
		}
	}
	if len(counts) == 0 {
		return "no round that passed"
	}
	text, most := strconv.Itoa(slices.Min(counts)), slices.Max(counts)
	if most > slices.Min(counts) {
		text += fmt.Sprint(" to ", most)
	}
	switch {
	case slices.Min(counts) < planned:
		return fmt.Sprintf("%s of %d rounds", text, planned)
	case most == 1:
		return "1 round"
	}
	return text + " rounds"
}

// oneLine keeps text from starting a line of its own, where a format would give it a meaning.
func oneLine(text string) string { return units.Text(strings.Join(strings.Fields(text), " ")) }
