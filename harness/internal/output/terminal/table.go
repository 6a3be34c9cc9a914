// Package terminal formats results for people to read on a terminal.
package terminal

import (
	"fmt"
	"io"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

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
