package terminal

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// A ProgressLog writes a line now and then where no bar can be drawn. CI services end a job that is silent for long.
type ProgressLog struct {
	latest  atomic.Value
	ended   chan struct{}
	writing sync.WaitGroup
}

// NewProgressLog returns a log that writes nothing to a terminal.
func NewProgressLog(w io.Writer) *ProgressLog {
	const interval = 20 * time.Second
	l := &ProgressLog{ended: make(chan struct{})}
	if IsTerminal(w) {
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

// Set says how things stand.
func (l *ProgressLog) Set(text string) { l.latest.Store(text) }

// End stops the log.
func (l *ProgressLog) End() {
	close(l.ended)
	l.writing.Wait()
}
