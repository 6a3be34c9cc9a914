package measure

import (
	"fmt"
	"strings"
)

// A kernel may print from every work-item, so only the start is kept.
const mostPrintedLines, mostPrintedColumns = 32, 500

// notePrinted gives the case a note with its kernels' printf output.
func (t *Task) notePrinted(printed string) {
	if printed == "" {
		return
	}
	note := "the kernels printed, in their first execution:"
	for i, line := range strings.SplitN(printed, "\n", mostPrintedLines+1) {
		if i == mostPrintedLines {
			line = fmt.Sprintf("(only the first %d lines are shown: print from fewer work-items)", mostPrintedLines)
		}
		note += fmt.Sprintf("\n%.*s", mostPrintedColumns, line)
	}
	t.Note(note)
}
