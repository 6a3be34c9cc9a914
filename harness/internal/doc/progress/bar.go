// Package progress shows the progress of long work: as a bar on a terminal, and as a line now and then in a log.
package progress

import (
	"io"
	"os"
	"strings"
	"time"

	"clsuite/harness/internal/doc"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// NewBar returns a progress bar that shows only if w is a terminal, and leaves nothing behind.
func NewBar(w io.Writer, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(max(total, 1), append([]progressbar.Option{
		progressbar.OptionSetWriter(OneLineOf(w)),
		progressbar.OptionSetVisibility(doc.IsTerminal(w)),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowDescriptionAtLineEnd(),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionClearOnFinish(),
	}, options...)...)
}

// OneLineOf cuts what a bar draws to the terminal's width. A bar that wrapped would leave a line
// behind each time, since a carriage return goes back only to the start of the last one.
func OneLineOf(w io.Writer) io.Writer {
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

// DownloadBar starts a bar for a download of size bytes, or of -1 if that is not known. Errors in drawing it are
// ignored.
func DownloadBar(w io.Writer, name string, size int64) (advance func(done int64), end func()) {
	const interval = 100 * time.Millisecond
	bar := progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(OneLineOf(w)), progressbar.OptionSetDescription(name),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(interval), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish())
	return func(done int64) { _ = bar.Set64(done) }, func() { _ = bar.Clear() }
}
