package progress

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"clsuite/harness/internal/doc"
)

// A Log writes a line now and then where no bar can be drawn. CI services end a job that is silent for long.
type Log struct {
	latest  atomic.Value
	ended   chan struct{}
	writing sync.WaitGroup
}

// NewLog returns a log that writes nothing to a terminal.
func NewLog(w io.Writer) *Log {
	const interval = 20 * time.Second
	l := &Log{ended: make(chan struct{})}
	if doc.IsTerminal(w) {
		return l
	}
	began := time.Now()
	l.Set("starting")
	l.writing.Go(func() {
		for {
			select {
			case <-time.After(interval):
				fmt.Fprintf(w, "suite: after %v: %s\n", time.Since(began).Round(time.Second), l.latest.Load())
			case <-l.ended:
				return
			}
		}
	})
	return l
}

// DownloadLog is DownloadBar for a log.
func DownloadLog(w io.Writer, name string, _ int64) (advance func(done int64), end func()) {
	log := NewLog(w)
	advance = func(done int64) { log.Set(fmt.Sprintf("%d MB of %s are fetched", done/1e6, name)) }
	advance(0)
	return advance, log.End
}

// Set gives the text of the next line.
func (l *Log) Set(text string) { l.latest.Store(text) }

// End stops the log.
func (l *Log) End() {
	close(l.ended)
	l.writing.Wait()
}
