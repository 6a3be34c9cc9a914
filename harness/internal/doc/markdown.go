package doc

import (
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
)

const (
	// GitHub refuses a comment of more than 65,536 characters.
	markdownBytes            = 60_000
	shownNotes, shownPairs   = 10, 20
	longestName, longestText = 200, 1500
)

// markdown builds a pull request's comment, and drops further text once it is full.
type markdown struct {
	strings.Builder
	full bool
}

func (m *markdown) printf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if m.full = m.full || m.Len()+len(text) > markdownBytes; !m.full {
		m.WriteString(text)
	}
}

// lines adds the lines, and then the blank line that separates blocks.
func (m *markdown) lines(lines ...string) {
	for _, line := range lines {
		m.printf("%s\n", line)
	}
	if len(lines) > 0 {
		m.printf("\n")
	}
}

// WriteMarkdown writes a comment for a pull request.
func WriteMarkdown(w io.Writer, d *Document) error {
	var m markdown
	if m.blocks(d.Blocks); m.full {
		m.WriteString("\nThe rest does not fit a comment: see the HTML report.\n")
	}
	_, err := io.WriteString(w, m.String())
	return err
}

func (m *markdown) blocks(blocks []Block) {
	for _, block := range shown(blocks, Markdown) {
		if m.full {
			return
		}
		switch b := block.(type) {
		case Group:
			m.blocks(b.Blocks)
		case Fold:
			m.fold(b)
		case Heading:
			marks := "### "
			if b.Level == Part || b.Level == Lead {
				marks = "#### "
			}
			m.lines(marks + plainName(Join(": ", b.Kind, b.line())))
		case Paragraph:
			m.lines(plain(string(b)))
		case Facts:
			m.lines(Join(" · ", bold(plain(b.Summary)), Join(" · ", Each(b.Phrases, plainName)...)))
		case List:
			m.lines(Each(b, func(item string) string { return "- " + plain(item) })...)
		case Pairs:
			pairs, more := First(b, shownPairs)
			lines := Each(pairs, func(p Pair) string { return "- " + bold(plainName(p.Name)) + ": " + plain(p.Value) })
			if more > 0 {
				lines = append(lines, fmt.Sprintf("- and %d more", more))
			}
			m.lines(lines...)
		case Notes:
			m.notes(b)
		case Table:
			m.table(b.grid(Markdown))
		}
	}
}

func (m *markdown) fold(f Fold) {
	if f.Open {
		m.blocks(f.Blocks)
	} else if m.lines("<details><summary>" + plainName(Join(" ", f.Title, f.Detail)) + "</summary>"); !m.full {
		m.blocks(f.Blocks)
		m.WriteString("</details>\n\n")
	}
}

func (m *markdown) notes(all Notes) {
	notes, more := First(all, shownNotes)
	for _, n := range notes {
		m.lines(Join(" ", bold(plainName(n.Kind)), plainName(n.About())))
		if n.Text != "" {
			log := Printable(strings.ReplaceAll(n.Text, "\r\n", "\n"))
			m.lines("<pre>" + html.EscapeString(clip(log, longestText)) + "</pre>")
		}
	}
	if more > 0 {
		m.lines(fmt.Sprintf("And %d more.", more))
	}
}

func (m *markdown) table(g grid) {
	if len(g.Fields) == 0 {
		return
	}
	heading := func(f Field) string {
		if f.isValue {
			return plainName(f.Heading)
		}
		return plainName(capital(f.Heading))
	}
	cell := func(f Field, c Cell) string {
		if f.Strong && c.Tone == Bad {
			return bold(plainName(c.Text))
		}
		return plainName(c.Text) + Join("\n", Each(c.Lines, plainName)...)
	}
	m.lines(strings.Split(g.pretty(heading, cell).RenderMarkdown(), "\n")...)
}

func bold(text string) string {
	if text == "" {
		return ""
	}
	return "**" + text + "**"
}

var (
	// markup finds a word that could be formatting, a link, a mention or an emoji.
	markup = regexp.MustCompile("[^ ]*([\\\\`*_\\[\\]<>&|~#@$]|:[^\\s\\d]|(?i:www\\.))[^ ]*")
	// punctuation is written as character references, which Markdown never takes for markup.
	punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#@$:.]")
)

// plain makes text safe inside a line. GitHub finds mentions after it has resolved all escapes, but
// not within <code>.
func plain(text string) string {
	reference := func(mark string) string { return fmt.Sprintf("&#%d;", mark[0]) }
	return markup.ReplaceAllStringFunc(clip(OneLine(text), longestText), func(word string) string {
		return "<code>" + punctuation.ReplaceAllStringFunc(word, reference) + "</code>"
	})
}

func plainName(text string) string { return plain(clip(OneLine(text), longestName)) }
