package reduce

import (
	"io"
	"strings"
	"time"

	"clsuite/harness/internal/doc/progress"
	"clsuite/internal/signals"

	"github.com/schollz/progressbar/v3"
)

// A status shows the share of the budget that is spent, and what the reduction is doing.
type status struct {
	bar      *progressbar.ProgressBar
	log      *progress.Log
	began    time.Time
	activity string
}

func newStatus(w io.Writer, budget time.Duration) *status {
	bar := progress.NewBar(w, budget.Milliseconds(), progressbar.OptionSetPredictTime(false))
	return &status{bar: bar, log: progress.NewLog(w), began: signals.Now()}
}

func (s *status) set(activity string) {
	s.activity = activity
	s.show("")
}

// show adds a detail to the activity. A bar that cannot be drawn is no reason to stop.
func (s *status) show(detail string) {
	text := strings.TrimSuffix(s.activity+": "+detail, ": ")
	s.log.Set(text)
	s.bar.Describe(text)
	// A full bar is never drawn again.
	_ = s.bar.Set64(min(signals.Since(s.began).Milliseconds(), s.bar.GetMax64()-1))
}

func (s *status) clear() { _ = s.bar.Clear() }

func (s *status) end() {
	s.log.End()
	s.clear()
}
