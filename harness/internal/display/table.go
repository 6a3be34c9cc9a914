package display

import (
	"fmt"
	"io"
	"os"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A Tone is how good a piece of news is.
type Tone = text.Color

// The tones.
const (
	Good     = text.FgGreen
	Doubtful = text.FgYellow
	Bad      = text.FgRed
)

// Tint colours a word, if w is a terminal and NO_COLOR is not set.
func Tint(w io.Writer, tone Tone, word string) string {
	if !IsTerminal(w) || os.Getenv("NO_COLOR") != "" {
		return word
	}
	return tone.Sprint(word)
}

// Table writes rows under a header, without borders and without the columns that are empty.
// The columns named in numeric are aligned to the right.
func Table(w io.Writer, header []any, rows [][]any, numeric ...string) {
	style := table.StyleLight
	style.Options = table.Options{SeparateHeader: true}
	style.Format.Header = text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "", "  "

	t := table.NewWriter()
	t.SetStyle(style)
	t.SuppressEmptyColumns()
	t.SuppressTrailingSpaces()
	t.AppendHeader(header)
	for _, row := range rows {
		t.AppendRow(row)
	}
	var columns []table.ColumnConfig
	for _, name := range numeric {
		columns = append(columns, table.ColumnConfig{Name: name, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	t.SetColumnConfigs(columns)
	fmt.Fprintln(w, t.Render())
}
