package terminal

import (
	"io"
	"os"

	"clsuite/harness/internal/analysis/compare"
	"clsuite/harness/internal/record"

	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// The colours of good, doubtful and bad news.
const (
	good     = text.FgGreen
	doubtful = text.FgYellow
	bad      = text.FgRed
)

// tint colours a word, if w is a terminal and NO_COLOR is not set.
func tint(w io.Writer, tone text.Color, word string) string {
	if !IsTerminal(w) || os.Getenv("NO_COLOR") != "" {
		return word
	}
	return tone.Sprint(word)
}

func status(w io.Writer, s record.Status) string {
	tone := doubtful
	if s == record.Pass {
		tone = good
	} else if s.Failed() {
		tone = bad
	}
	return tint(w, tone, string(s))
}

func verdict(w io.Writer, v compare.Verdict) string {
	tones := map[compare.News]text.Color{compare.Bad: bad, compare.Doubtful: doubtful, compare.Good: good}
	if tone, tinted := tones[v.News()]; tinted {
		return tint(w, tone, string(v))
	}
	return string(v)
}
