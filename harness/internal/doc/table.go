package doc

import (
	"fmt"
	"slices"
	"strconv"
)

// A Cell is one value of a table.
type Cell struct {
	Text string
	// Lines take the place of Text in a column of remarks.
	Lines []string
	// Number is the figure behind Text. CSV writes it, and a page sorts by it among the cells of one Unit.
	Number float64
	Unit   string
	// Literal marks a Text that is a number already, which CSV writes as it stands.
	Literal bool
	Tone    Tone
	// Tip and Chart are for a page.
	Tip   string
	Chart *Chart
}

func (c Cell) empty() bool { return c.Text == "" && len(c.Lines) == 0 && c.Chart == nil }

// A Kind says how each format sets the cells of a column.
type Kind string

// The kinds. A page sets Remarks under the row's first cell, and a terminal gives them no heading.
const (
	Words    Kind = "words"
	Names    Kind = "names"
	Numbers  Kind = "figure"
	Statuses Kind = "status"
	Remarks  Kind = "remarks"
	Drawings Kind = "drawing"
)

// A Field is what a renderer knows of a column.
type Field struct {
	// Heading is for people, as a terminal shows it, and Name is for CSV. Either may be "" to leave the column out.
	Heading, Name string
	Kind          Kind
	Formats       Format
	// Strong marks the column that answers the reader's question.
	Strong bool
	// RightEnd makes the heading of drawings their scale: Heading stands at its left end.
	RightEnd string
	// isValue marks a heading that was a cell before its table was transposed, and so keeps its spelling.
	isValue bool
}

// A Column gets a cell from each row of type R.
type Column[R any] struct {
	Field
	Cell func(R) Cell
}

// In keeps the column to some formats.
func (c Column[R]) In(formats Format) Column[R] {
	c.Formats = formats
	return c
}

// Stressed makes the column Strong.
func (c Column[R]) Stressed() Column[R] {
	c.Strong = true
	return c
}

// Cells declares a column of any kind. The functions below declare the usual ones.
func Cells[R any](kind Kind, heading, name string, cell func(R) Cell) Column[R] {
	return Column[R]{Field{Heading: heading, Name: name, Kind: kind}, cell}
}

// Text declares a column of words.
func Text[R any](heading, name string, text func(R) string) Column[R] {
	return Cells(Words, heading, name, func(row R) Cell { return Cell{Text: text(row)} })
}

// ID declares a column of names whose parts are joined by slashes.
func ID[R any](heading, name string, id func(R) string) Column[R] {
	return Cells(Names, heading, name, Text(heading, name, id).Cell)
}

// Lines declares a column of remarks on each row.
func Lines[R any](heading, name string, lines func(R) []string) Column[R] {
	return Cells(Remarks, heading, name, func(row R) Cell {
		return Cell{Lines: Where(lines(row), func(line string) bool { return line != "" })}
	})
}

// Count declares a column of whole numbers.
func Count[R any](heading, name string, count func(R) int) Column[R] {
	return Cells(Numbers, heading, name, func(row R) Cell {
		return Cell{Text: strconv.Itoa(count(row)), Number: float64(count(row)), Literal: true}
	})
}

// Figure declares a column of positive numbers, which format writes for people. A row without one gives 0.
func Figure[R any](heading, name string, format func(float64) string, value func(R) float64) Column[R] {
	return Cells(Numbers, heading, name, func(row R) Cell {
		if number := value(row); number > 0 {
			return Cell{Text: format(number), Number: number}
		}
		return Cell{}
	})
}

// Number declares a column of figures without a unit.
func Number[R any](heading, name string, value func(R) float64) Column[R] {
	return Figure(heading, name, func(number float64) string { return fmt.Sprintf("%.5g", number) }, value)
}

// Time declares a column of times in nanoseconds.
func Time[R any](heading, name string, ns func(R) float64) Column[R] {
	return Figure(heading, name, Duration, ns)
}

// Ratio declares a column of ratios.
func Ratio[R any](heading, name string, ratio func(R) float64) Column[R] {
	return Figure(heading, name, Times, ratio)
}

// Drawing declares a page's column of small charts.
func Drawing[R any](heading string, cell func(R) Cell) Column[R] {
	return Cells(Drawings, heading, "", cell).In(HTML)
}

// A Table works its cells out when it is rendered, and only those that the format shows.
type Table struct {
	// Turned transposes the table, which suits few rows and many columns. An HTML page shows its cells as tiles.
	Turned bool

	width   int
	rows    int
	columns []Column[int]
}

// NewTable returns a table of these rows.
func NewTable[R any](rows []R, columns ...Column[R]) Table {
	return Table{rows: len(rows), columns: Each(columns, func(c Column[R]) Column[int] {
		return Column[int]{c.Field, func(row int) Cell { return c.Cell(rows[row]) }}
	})}
}

// Turn makes the table a Turned one.
func (t Table) Turn() Table {
	t.Turned = true
	return t
}

// Within makes a terminal wrap the first column, so that the table is no wider than this.
func (t Table) Within(width int) Table {
	t.width = width
	return t
}

// A grid is a table as one format shows it to people.
type grid struct {
	Fields []Field
	Rows   [][]Cell
}

// grid leaves out the columns that are empty.
func (t Table) grid(format Format) grid {
	g := grid{Rows: make([][]Cell, t.rows)}
	for _, c := range t.columns {
		if c.Heading == "" || !c.Formats.includes(format) {
			continue
		}
		cells := make([]Cell, t.rows)
		for row := range cells {
			cells[row] = c.Cell(row)
		}
		if slices.ContainsFunc(cells, func(cell Cell) bool { return !cell.empty() }) {
			g.Fields = append(g.Fields, c.Field)
			for row, cell := range cells {
				g.Rows[row] = append(g.Rows[row], cell)
			}
		}
	}
	if t.Turned && format != HTML && len(g.Fields) > 0 {
		return g.turned()
	}
	return g
}

// turned returns the transposed grid.
func (g grid) turned() grid {
	t := grid{Fields: []Field{{Heading: g.Fields[0].Heading}}}
	for _, row := range g.Rows {
		t.Fields = append(t.Fields, Field{Heading: row[0].Text, Kind: Names, isValue: true})
	}
	for i, field := range g.Fields[1:] {
		cells := Each(g.Rows, func(row []Cell) Cell { return row[1+i] })
		t.Rows = append(t.Rows, append([]Cell{{Text: field.Heading}}, cells...))
	}
	return t
}
