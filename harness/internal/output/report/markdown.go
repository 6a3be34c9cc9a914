package report

import (
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/output/units"
)

const (
	// GitHub refuses a comment of more than 65,536 characters.
	markdownBytes = 60_000
	// A table of more rows than this is folded.
	openRows                    = 12
	shownRemarks, shownDiffs    = 10, 20
	longestCell, longestLog     = 200, 1500
	markdownOverflow, cutMarker = "\nThe rest does not fit a comment: see the HTML report.\n", "…"
)

// markdown is a document that takes no more once it is full.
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

// writeMarkdown writes a comment for a pull request. What must survive a cut comes first: the verdicts,
// then the failures' logs, and then the cases.
func writeMarkdown(w io.Writer, report *Report) error {
	var m markdown
	compared := report.runs[1:]
	if h := report.history(); h != nil {
		m.history(h)
		compared = compared[max(0, len(compared)-(mostFolded-1)):]
	}
	if len(compared) > 1 {
		for _, r := range compared {
			m.printf("- %s: %s\n", plain(r.Name), r.Comparison.Summary())
		}
		m.printf("\n")
	}
	for _, r := range compared {
		m.comparison(r, report.runs[0])
	}
	for _, r := range report.runs {
		m.overview(r, len(report.runs) > 1)
	}
	for _, r := range report.runs {
		if r.IsBurn() {
			m.burns(r)
		} else {
			m.cases(r, len(report.runs) > 1)
		}
	}
	return m.finish(w)
}

func (m *markdown) finish(w io.Writer) error {
	if m.full {
		m.WriteString(markdownOverflow)
	}
	_, err := io.WriteString(w, m.String())
	return err
}

func (m *markdown) overview(r *run, named bool) {
	title := plain(r.DeviceName())
	if named {
		title = plain(r.Name) + " on " + title
	}
	t := r.Tally()
	passed := map[bool]string{false: "%d passed", true: "Cut short: %d right so far"}[r.Unfinished]
	m.printf("### %s\n\n**"+passed+", %d failed, %d skipped**", title, t.Passed, t.Failed, t.Skipped)
	for _, fact := range r.Facts() {
		m.printf(" · %s", plain(fact))
	}
	m.printf("\n\n")
	remarks := r.Remarks()
	for _, remark := range remarks[:min(len(remarks), shownRemarks)] {
		m.printf("**%s** %s%s\n\n", remark.Kind, plain(remark.ID), remark.Also())
		if remark.Text != "" {
			m.printf("<pre>%s</pre>\n\n", html.EscapeString(clip(remark.Text, longestLog)))
		}
	}
	if more := len(remarks) - shownRemarks; more > 0 {
		m.printf("And %d more failures, warnings and skipped cases.\n\n", more)
	}
}

func (m *markdown) comparison(r, base *run) {
	c := r.Comparison
	m.printf("### %s against %s\n\n%s\n\n", plain(r.Name), plain(base.Name), c.Summary())
	var notable, same [][]string
	for _, row := range c.Rows {
		verdict := string(row.Verdict)
		if row.Verdict.News() == compare.Bad {
			verdict = "**" + verdict + "**"
		}
		cells := []string{plain(row.Title()), verdict, units.Time(row.BaseNS), units.Time(row.NewNS), row.RatioText(), row.IntervalText(), plain(row.Explanation())}
		if row.Verdict == compare.Same {
			same = append(same, cells)
		} else {
			notable = append(notable, cells)
		}
	}
	columns := []column{{"Case", false}, {"Verdict", false}, {"Baseline", true}, {"New", true}, {"Ratio", true}, {units.IntervalHeading(), true}, {"Why", false}}
	m.table(columns, notable)
	m.differences(c.Differences)
	m.folded(fmt.Sprintf("The same (%d)", len(same)), columns, same)
}

func (m *markdown) differences(all []compare.Difference) {
	for _, d := range all[:min(len(all), shownDiffs)] {
		m.printf("- **%s**: %s → %s\n", plain(d.What), plain(d.Base), plain(d.New))
	}
	if more := len(all) - shownDiffs; more > 0 {
		m.printf("- and %d more differences\n", more)
	}
	if len(all) > 0 {
		m.printf("\n")
	}
}

func (m *markdown) cases(r *run, named bool) {
	columns := []column{{"Case", false}, {"Status", false}, {"Time", true}, {"Spread", true}, {"Rate", true}, {"Limit", true}, {"Compile", true}}
	var rows [][]string
	for _, c := range r.Cases {
		rows = append(rows, []string{plain(c.ID), string(c.Status), units.Time(c.KernelNS), units.Spread(c), units.Rate(c), plain(r.Limits.Describe(c)), units.Time(c.CompileNS)})
	}
	if named || len(rows) > openRows {
		m.folded(fmt.Sprintf("The cases of %s (%d)", plain(r.Name), len(rows)), columns, rows)
	} else {
		m.table(columns, rows)
	}
}

type column struct {
	heading string
	numeric bool
}

// table leaves out the columns that are empty.
func (m *markdown) table(columns []column, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var used []int
	var headings, rules []string
	for i, c := range columns {
		headings, rules = append(headings, c.heading), append(rules, map[bool]string{false: "---", true: "--:"}[c.numeric])
		if slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			used = append(used, i)
		}
	}
	for _, row := range slices.Concat([][]string{headings, rules}, rows) {
		cells := make([]string, len(used))
		for at, i := range used {
			cells[at] = row[i]
		}
		m.printf("| %s |\n", strings.Join(cells, " | "))
	}
	m.printf("\n")
}

func (m *markdown) folded(summary string, columns []column, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	if m.printf("<details><summary>%s</summary>\n\n", summary); m.full {
		return
	}
	m.table(columns, rows)
	m.WriteString("</details>\n\n")
}

var (
	// markup finds what could be formatting, a link, a mention or an emoji.
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#@$]|:[^\\s\\d]|(?i)www\\.")
	// punctuation is written as character references, which Markdown never takes for markup.
	punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~#@$:.]")
)

// plain makes text safe inside a line. GitHub finds mentions after it has resolved all escapes, but
// not within <code>.
func plain(text string) string {
	if text = clip(oneLine(text), longestCell); !markup.MatchString(text) {
		return text
	}
	return "<code>" + punctuation.ReplaceAllStringFunc(text, func(mark string) string { return fmt.Sprintf("&#%d;", mark[0]) }) + "</code>"
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + cutMarker
}
