package terminal

import (
	"io"
	"os"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// NewBar returns a progress bar that shows only if w is a terminal, and leaves nothing behind.
func NewBar(w io.Writer, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(max(total, 1), append(options,
		progressbar.OptionSetWriter(OneLine(w)),
		progressbar.OptionSetVisibility(IsTerminal(w)),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	)...)
}

// OneLine cuts what a bar draws to the terminal's width. A bar that wrapped would leave a line
// behind each time, since a carriage return goes back only to the start of the last one.
func OneLine(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok {
		return oneLine{file}
	}
	return w
}

type oneLine struct{ terminal *os.File }

func (o oneLine) Write(drawn []byte) (int, error) {
	columns, _, err := term.GetSize(int(o.terminal.Fd()))
	if err != nil || columns < 2 {
		return o.terminal.Write(drawn)
	}
	_, err = o.terminal.WriteString(clip(string(drawn), columns))
	return len(drawn), err
}

// clip keeps the last column free, because some terminals wrap as soon as it is written.
func clip(drawn string, columns int) string {
	lines := strings.Split(drawn, "\r")
	for i, line := range lines {
		lines[i] = text.Trim(line, columns-1)
	}
	return strings.Join(lines, "\r")
}
