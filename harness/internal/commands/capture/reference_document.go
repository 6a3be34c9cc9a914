package capture

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/commands/capture/blame"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/record"
)

// place sorts the kernels that differ first, in the order of their first wrong launches.
func (k judgedKernel) place() int {
	if k.First == nil {
		return math.MaxInt
	}
	return k.First.Order
}

// comparisonDocument counts each kernel's launches by their verdicts, explains the differences, and ends with the answer.
func comparisonDocument(kernels []judgedKernel, reference record.Device) *doc.Document {
	var notes doc.Notes
	var launches, judged int
	var differing []string
	for _, k := range kernels {
		launches, judged = launches+int(k.Launches), judged+k.Judged()
		var messages []string
		if k.First != nil {
			messages, differing = k.First.Messages, append(differing, k.Name)
		}
		for _, message := range slices.Concat(messages, []string{k.obstacle()}, k.Messages) {
			if message != "" {
				notes = append(notes, doc.Note{Subject: k.Name, Text: strings.TrimSpace(message)})
			}
		}
	}
	count := func(heading string, of func(judgedKernel) int) doc.Column[judgedKernel] {
		return doc.Cells(doc.Numbers, heading, "", func(k judgedKernel) doc.Cell {
			if of(k) == 0 {
				return doc.Cell{}
			}
			return doc.Cell{Text: doc.Known("%d", of(k))}
		})
	}
	with := func(verdict blame.Verdict) func(judgedKernel) int {
		return func(k judgedKernel) int { return k.Counts[verdict] }
	}
	first := func(k judgedKernel) *blame.Difference {
		return cmp.Or(k.First, &blame.Difference{Launch: k.Launch, Folder: k.Folder})
	}
	table := doc.NewTable(kernels,
		doc.Text("kernel", "", func(k judgedKernel) string { return k.Name }),
		doc.Count("launches", "", func(k judgedKernel) int { return int(k.Launches) }),
		count("same", with(blame.Same)), count("rounding", with(blame.Rounding)), count("order", with(blame.Order)),
		count("differ", with(blame.Differs)), count("not judged", judgedKernel.unjudged),
		count("first", func(k judgedKernel) int { return first(k).Launch }),
		doc.Text("folder", "", func(k judgedKernel) string { return first(k).Folder }),
	)
	answer := doc.Textf("No launch differs: %d of %d were judged.", judged, launches)
	if judged < launches {
		answer = doc.Textf("Only %d of %d launches could be judged, and none of those differs.", judged, launches)
	}
	if differing != nil {
		d := kernels[0].First
		answer = doc.Textf("The first launch that differs is launch %d of %s (number %d of all %d).", d.Launch, differing[0], d.Order, launches)
	}
	if len(differing) > 1 {
		answer += doc.Textf(" Later ones differ in %s.", strings.Join(differing[1:], ", "))
	}
	return doc.Of(doc.Textf("The reference is %s (%s %s).", reference.Name, reference.Platform, reference.DriverVersion), table, notes, answer)
}
