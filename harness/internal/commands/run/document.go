package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/analysis/outliers"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
)

// Document has a run's table, with each case's stages if asked, and then the cases' messages.
func Document(result *record.Result, stages bool) *doc.Document {
	var rows []Row
	for _, row := range NewRun("", result).Rows() {
		rows = append(rows, row)
		for _, stage := range shownStages(row.Case, stages) {
			rows = append(rows, stageRow(result, stage))
		}
	}
	return doc.Of(doc.Paragraph("Device: "+Device(result.Device)),
		doc.NewTable(rows, Columns(rows)...), Merged(Notes(result.Cases...)), ShareNotes(rows))
}

// stageRow shows a stage as a case that has only a time and bytes.
func stageRow(result *record.Result, s record.Stage) Row {
	stage := &record.Case{ID: "  " + s.Name, KernelNS: s.NS, Work: record.Work{Bytes: s.Bytes}}
	return Row{Case: stage, Run: &Run{Result: result}}
}

// shownStages returns all of a case's stages, if they were asked for. Else it returns the slow chunks, and the
// healthy ones as one stage unless they are few.
func shownStages(c *record.Case, asked bool) (shown []record.Stage) {
	const mostListed = 8
	chunks := doc.Where(c.Stages, func(s record.Stage) bool { return asked || s.Bytes != 0 })
	if asked || len(chunks) <= mostListed {
		return chunks
	}
	isSlow := map[string]bool{}
	for _, slow := range outliers.SlowChunks(c) {
		isSlow[slow.Name], slow.Name = true, "slow: "+slow.Name
		shown = append(shown, slow.Stage)
	}
	healthy := doc.Where(chunks, func(s record.Stage) bool { return !isSlow[s.Name] })
	slices.SortFunc(healthy, func(a, b record.Stage) int { return cmp.Compare(a.GBPerS, b.GBPerS) })
	median, slowest, fastest := healthy[len(healthy)/2], healthy[0], healthy[len(healthy)-1]
	median.Name = fmt.Sprintf("%d chunks, %s to %s",
		len(healthy), byteRate(1e9*slowest.GBPerS), byteRate(1e9*fastest.GBPerS))
	return append(shown, median)
}

// Device names a device and its runtime.
func Device(d record.Device) string {
	return doc.Printable(fmt.Sprintf("%s (%s; %s)", d.ProductName(), d.Type, d.Runtime()))
}

// Source says on which device, in which host and when a result was measured.
func Source(result *record.Result) string {
	text := doc.Join(", ", result.Device.ProductName(), result.Device.Runtime())
	if result.Host.Name != "" {
		text += ", host " + result.Host.Name
	}
	if !result.Started.IsZero() {
		text += ", " + result.Started.UTC().Format(time.DateOnly)
	}
	return text
}

// Hardware describes a result's device in short phrases.
func Hardware(result *record.Result) []string {
	d := result.Device
	facts := []string{doc.Known("%d compute units", d.ComputeUnits), doc.Known("%.3g GiB", float64(d.GlobalMemory)/(1<<30))}
	if t := result.Telemetry; t != nil {
		if facts = append(facts, doc.Known("limited to %.0f W", t.PowerLimitW)); t.Link.Generation > 0 && t.Link.Width > 0 {
			facts = append(facts, fmt.Sprintf("PCIe %d ×%d", t.Link.Generation, t.Link.Width))
		}
	}
	return doc.Where(facts, func(fact string) bool { return fact != "" })
}

// Started writes when a run began.
func Started(result *record.Result) string {
	if result.Started.IsZero() {
		return "an unknown time"
	}
	return result.Started.UTC().Format(time.DateTime) + " UTC"
}

// Status returns the cell of a case's status, by which failures sort first and plain passes last.
func Status(c *record.Case) doc.Cell {
	cell := doc.Cell{Text: string(c.Status), Tone: doc.Quiet, Number: 4}
	switch {
	case c.Status.Failed():
		cell.Tone, cell.Number = doc.Bad, 1
	case c.Warned():
		cell.Tone, cell.Number = doc.Doubtful, 2
	case c.Status == record.Skipped:
		cell.Tone, cell.Number = doc.Neutral, 3
	}
	return cell
}

// Notes says why cases did not pass, and gives their warnings and notes. Each of the sanitizer's findings is shown
// once, and a case that has no new one is only counted.
func Notes(cases ...*record.Case) (notes doc.Notes) {
	shownIn := map[string]int{}
	for _, c := range cases {
		text, repeats := c.Message, 0
		for _, f := range c.Findings {
			if at, shown := shownIn[f.Fault]; shown && at < len(notes) {
				text = strings.Replace(text, f.Report, "Oclgrind: a fault that is reported for "+notes[at].Subject, 1)
				repeats++
			} else {
				shownIn[f.Fault] = len(notes)
			}
		}
		if status := Status(c); repeats > 0 && repeats == len(c.Findings) {
			notes[shownIn[c.Findings[0].Fault]].Others++
		} else if text != "" {
			notes = append(notes, doc.Note{Tone: status.Tone, Kind: status.Text, Subject: c.ID, Text: text})
		}
		for _, warning := range c.Warnings {
			notes = append(notes, Warning(c.ID, warning))
		}
		for _, note := range c.Notes {
			notes = append(notes, doc.Note{Tone: doc.Neutral, Kind: "note", Subject: c.ID, Text: note})
		}
	}
	return notes
}

// Warning returns a warning as a note.
func Warning(id, text string) doc.Note {
	return doc.Note{Tone: doc.Doubtful, Kind: "warning", Subject: id, Text: text}
}

// Merged is for many cases with one cause, such as a syntax error. It keeps each text once, under the first case
// that has it.
func Merged(notes doc.Notes) (merged doc.Notes) {
	places := map[[2]string]int{}
	for _, n := range notes {
		whole, unnamed := [2]string{n.Kind, n.Text}, [2]string{n.Kind, strings.ReplaceAll(n.Text, n.Subject, "")}
		if place := cmp.Or(places[whole], places[unnamed]); place > 0 {
			merged[place-1].Others += 1 + n.Others
		} else {
			merged = append(merged, n)
			places[whole], places[unnamed] = len(merged), len(merged)
		}
	}
	return merged
}
