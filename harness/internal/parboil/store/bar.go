package store

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	unknownTotal = -1
	barInterval  = 100 * time.Millisecond
)

// A bar shows how many bytes of a total are done. One that cannot be drawn is no reason to stop.
type bar struct{ shown *progressbar.ProgressBar }

func (s *Store) newBar(label string, total int64) bar {
	if s.Bars == nil {
		return bar{}
	}
	return bar{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(s.Bars), progressbar.OptionSetDescription(label),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(barInterval), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish())}
}

func (b bar) set(done int64) {
	if b.shown != nil {
		_ = b.shown.Set64(done)
	}
}

func (b bar) clear() {
	if b.shown != nil {
		_ = b.shown.Clear()
	}
}
