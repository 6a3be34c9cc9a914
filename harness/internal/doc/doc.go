// Package doc is the model of all that a command shows: headings, tables with typed columns, charts and notes.
// It has one renderer for each format, and knows nothing of results or comparisons.
//
// Names, messages and logs come from files and compilers. Every renderer keeps them as text.
package doc

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// A Format says where a block or a column is shown. Formats combine with | into a set.
type Format int

// The formats. Reports are those for a reader who is elsewhere.
const (
	Terminal Format = 1 << iota
	Markdown
	HTML
	CSV
	Reports = Markdown | HTML
)

// includes treats the empty set as all formats.
func (set Format) includes(format Format) bool { return set == 0 || set&format != 0 }

// A Document is what a command has to show.
type Document struct {
	// Kind stands above a page, such as "fleet", and Title is in the browser's tab.
	Kind, Title string
	Blocks      []Block
	// Data is the table that CSV writes, and Charts are those that SVG writes.
	Data   Table
	Charts []*Chart
	// Value is what the document describes, which JSON writes.
	Value any
}

// Of returns a document that has only blocks.
func Of(blocks ...Block) *Document { return &Document{Blocks: blocks} }

// Add appends blocks to the document, and returns it.
func (d *Document) Add(blocks ...Block) *Document {
	d.Blocks = append(d.Blocks, blocks...)
	return d
}

// For sets the document's value, and returns the document.
func (d *Document) For(value any) *Document {
	d.Value = value
	return d
}

// WriteJSON writes the document's value.
func WriteJSON(w io.Writer, d *Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(d.Value)
}

// A Block is a part of a document. A nil block shows nothing.
type Block interface{ block() }

func (Group) block()     {}
func (Fold) block()      {}
func (Heading) block()   {}
func (Link) block()      {}
func (Paragraph) block() {}
func (Hint) block()      {}
func (Facts) block()     {}
func (Badges) block()    {}
func (List) block()      {}
func (Pairs) block()     {}
func (Notes) block()     {}
func (Table) block()     {}
func (Figures) block()   {}
func (Legend) block()    {}
func (Download) block()  {}
func (HeatMap) block()   {}
func (Mosaic) block()    {}

// A Group holds blocks together. Without a Role it leaves no trace of its own.
type Group struct {
	In     Format
	Role   Role
	Tone   Tone
	Blocks []Block
}

// A Role says what a group is to the reader.
type Role string

// The roles. A Finding is a box on a page, and lines with no blank one between them on a terminal.
const (
	Header  Role = "header"
	Section Role = "section"
	Finding Role = "finding"
	Footer  Role = "footer"
)

// All makes one block of several.
func All(blocks ...Block) Group { return Group{Blocks: blocks} }

// Only shows blocks in some formats, and not in the others.
func Only(formats Format, blocks ...Block) Group { return Group{In: formats, Blocks: blocks} }

// As gives blocks a role.
func As(role Role, blocks ...Block) Group { return Group{Role: role, Blocks: blocks} }

// Titled makes a section with a heading.
func Titled(title string, blocks ...Block) Group {
	return As(Section, Heading{Text: title}, All(blocks...))
}

// If returns the blocks if wanted is true, and else nothing.
func If(wanted bool, blocks ...Block) Block {
	if !wanted {
		return nil
	}
	return All(blocks...)
}

// shown returns the blocks that a format shows, with each group that has no role replaced by its blocks.
func shown(blocks []Block, format Format) (flat []Block) {
	for _, block := range blocks {
		switch group, isGroup := block.(Group); {
		case block == nil || !group.In.includes(format):
		case isGroup && group.Role == "":
			flat = append(flat, shown(group.Blocks, format)...)
		default:
			flat = append(flat, block)
		}
	}
	return flat
}

// A Fold hides its blocks under a title until the reader opens it. A terminal shows just the blocks.
type Fold struct {
	Title, Detail string
	Badges        Badges
	Open          bool
	Blocks        []Block
}

// Folded hides blocks under a title.
func Folded(title string, blocks ...Block) Fold { return Fold{Title: title, Blocks: blocks} }

// OpenIf makes the fold start open if wanted is true. Markdown then shows just its blocks.
func (f Fold) OpenIf(wanted bool) Fold {
	f.Open = wanted
	return f
}

// Headline returns the heading at the top of a document.
func Headline(text string) Heading { return Heading{Level: Top, Text: text} }

// A Heading may start with a Kind, such as a verdict, which is set in its Tone.
type Heading struct {
	Level              Level
	Tone               Tone
	Kind, Text, Detail string
	// Anchor is what a Link leads to.
	Anchor string
}

// A Level is a heading's rank. Without one, it heads a section.
type Level string

// The levels: the top of a document, a part with several sections, and the first line of a finding.
const (
	Top  Level = "top"
	Part Level = "part"
	Lead Level = "lead"
)

// A Link leads to a heading of the page.
type Link struct{ Text, Detail, Anchor string }

// A Paragraph keeps its line breaks on a terminal.
type Paragraph string

// Textf formats a paragraph.
func Textf(format string, args ...any) Paragraph { return Paragraph(fmt.Sprintf(format, args...)) }

// A Hint tells the reader of a page how to read what is next to it.
type Hint string

// Hintf formats a hint.
func Hintf(format string, args ...any) Hint { return Hint(fmt.Sprintf(format, args...)) }

// Facts are a summary and short phrases, on one line.
type Facts struct {
	Summary string
	Phrases []string
}

// Badges are coloured counts on a page.
type Badges []Cell

// A List has a line for each item.
type List []string

// Pairs are names with their values.
type Pairs []Pair

// A Pair is one of Pairs.
type Pair struct{ Name, Value string }

// Notes are messages, which may be as long as a compiler's log.
type Notes []Note

// A Note says something of a Kind, such as "warning", about a subject, such as a case.
type Note struct {
	Tone                Tone
	Kind, Subject, Text string
	// Others counts the further subjects that have the same note.
	Others int
	// Open keeps the text unfolded on a page with many notes.
	Open bool
}

// About names the note's subjects.
func (n Note) About() string {
	if n.Others == 0 {
		return n.Subject
	}
	return fmt.Sprintf("%s and %d more", n.Subject, n.Others)
}

// Figures are charts of one size, side by side on a page.
type Figures []*Chart

// A Download is a page's link that saves a chart, which the page itself shows as the drawings of a table.
type Download struct{ *Chart }

// A Legend explains the tones of a page's map.
type Legend []Cell

// A HeatMap is a page's grid of coloured cells under its columns' names. The first cell of a row names it. In a
// row with only one more cell, that cell spans all columns.
type HeatMap struct {
	Columns []string
	Rows    [][]Cell
}

// A Mosaic is a page's run of coloured cells, which wraps. Alarm says which of them need attention.
type Mosaic struct {
	Title, Detail, Alarm string
	Cells                []Cell
}

// A Tone is a colour, named for its meaning.
type Tone string

// The tones of news. Quiet is good news that needs no attention. Alarm fills a cell of a heat map.
const (
	Good     Tone = "good"
	Quiet    Tone = "quiet"
	Neutral  Tone = "neutral"
	Doubtful Tone = "doubtful"
	Bad      Tone = "bad"
	Alarm    Tone = "alarm"
)

// Colours is the number of series that a chart can tell apart.
const Colours = 6

// Colour returns the tone of a chart's series, counted from 0.
func Colour(series int) Tone { return Tone(fmt.Sprint("c", 1+series%Colours)) }

// Heat returns a heat map's tone: none for step 0, and from cold at 1 to hot at 5.
func Heat(step int) Tone { return Tone(fmt.Sprint("h", step)) }

// Shade returns a mosaic's tone: red for step 0, and from grey at 1 to blue at 4.
func Shade(step int) Tone { return Tone(fmt.Sprint("shade", step)) }

// First cuts a list to the length that a document has room for, and counts the rest.
func First[T any](all []T, most int) (first []T, more int) {
	return all[:min(len(all), most)], max(0, len(all)-most)
}

// Where returns the items for which keep is true.
func Where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// Each returns what convert makes of each item.
func Each[T, U any](all []T, convert func(T) U) []U {
	converted := make([]U, len(all))
	for i, item := range all {
		converted[i] = convert(item)
	}
	return converted
}
