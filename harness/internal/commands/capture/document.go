package capture

import (
	"path/filepath"
	"strings"

	"clsuite/harness/internal/doc"
)

// document lists a program's kernels, and then their messages.
func document(kernels []Kernel) *doc.Document {
	var total float64
	var notes doc.Notes
	for _, k := range kernels {
		total += float64(k.NS)
		name := k.Name
		if k.Folder != "" {
			name = filepath.Base(k.Folder)
		}
		for _, message := range k.Messages {
			notes = append(notes, doc.Note{Subject: name, Text: strings.TrimSpace(message)})
		}
	}
	return doc.Of(doc.NewTable(kernels,
		doc.Text("kernel", "", func(k Kernel) string { return k.Name }),
		doc.Count("launches", "", func(k Kernel) int { return int(k.Launches) }),
		doc.Time("time", "", func(k Kernel) float64 { return float64(k.NS) }),
		doc.Figure("share", "", doc.Percent, func(k Kernel) float64 { return float64(k.NS) / total }),
		doc.Text("status", "", func(k Kernel) string { return string(k.Status) }),
		doc.Cells(doc.Numbers, "launch", "", func(k Kernel) doc.Cell {
			if !k.hasLaunchFolder() {
				return doc.Cell{}
			}
			return doc.Cell{Text: doc.Known("%d", k.Launch)}
		}),
		doc.Text("folder", "", func(k Kernel) string { return k.Folder }),
	), notes)
}
