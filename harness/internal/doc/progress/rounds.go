package progress

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"clsuite/harness/internal/doc"

	"github.com/schollz/progressbar/v3"
)

// A RoundsBar shows how many rounds are over, and the time that is left. Errors in drawing it are ignored.
type RoundsBar struct {
	w            io.Writer
	bar          *progressbar.ProgressBar
	log          *Log
	counted      string
	fewest, most int
	// cases holds the ids that have begun a round.
	cases map[string]bool
	// marks has the start, and then each moment at which rounds ended.
	marks   []mark
	hasRows bool
}

type mark struct {
	at   time.Time
	done int
}

// NewRoundsBar starts a bar. counted is what a log says after the counts, such as "rounds are over".
func NewRoundsBar(w io.Writer, counted string) *RoundsBar {
	bar := NewBar(w, 1, progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(false),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	return &RoundsBar{
		w: w, bar: bar, log: NewLog(w), counted: counted, cases: map[string]bool{}, marks: []mark{{at: time.Now()}},
	}
}

// Expect gives the fewest and the most rounds that there will have been in the end. The bar is as long as the most.
func (b *RoundsBar) Expect(fewest, most int) {
	b.fewest, b.most = fewest, most
	b.bar.ChangeMax(max(most, 1))
}

// Begin names the case whose round starts.
func (b *RoundsBar) Begin(id string) {
	b.cases[id] = true
	b.bar.Describe(doc.Join(", ", b.timeLeft(), doc.Printable(id)))
	total := strconv.Itoa(b.most)
	if b.fewest < b.most {
		total = "at most " + total
	}
	b.log.Set(fmt.Sprintf("%d of %s %s, and %s is running",
		b.marks[len(b.marks)-1].done, total, b.counted, doc.Printable(id)))
}

// timeLeft estimates from roughly the latest round of each case, because first rounds take longer: they compile the
// kernels and check a second input.
func (b *RoundsBar) timeLeft() string {
	latest := len(b.marks) - 1
	from, to := b.marks[max(0, latest-len(b.cases))], b.marks[latest]
	if to.done <= from.done {
		return ""
	}
	until := func(rounds int) time.Duration {
		left := to.at.Sub(from.at) / time.Duration(to.done-from.done) * time.Duration(rounds-to.done)
		return max(left.Round(time.Second), time.Second)
	}
	if least, most := until(b.fewest), until(b.most); least < most {
		return fmt.Sprintf("%v to %v left", least, most)
	}
	return fmt.Sprintf("about %v left", until(b.most))
}

// Done gives the count of the rounds that are over.
func (b *RoundsBar) Done(rounds int) {
	b.marks = append(b.marks, mark{time.Now(), rounds})
	_ = b.bar.Set(rounds)
}

// Row leaves a line above a terminal's bar, unless it is "". Rows are never redrawn, so a job in the background
// erases nothing of the user's.
func (b *RoundsBar) Row(line string) {
	if line == "" || !doc.IsTerminal(b.w) {
		return
	}
	if b.Clear(); !b.hasRows {
		fmt.Fprintln(b.w, "So far:")
	}
	b.hasRows = true
	fmt.Fprintln(b.w, doc.Printable(line))
}

// Clear wipes the bar until its next change.
func (b *RoundsBar) Clear() { _ = b.bar.Clear() }

// End wipes the bar for good.
func (b *RoundsBar) End() {
	_ = b.bar.Finish()
	b.log.End()
	if b.hasRows {
		fmt.Fprintln(b.w)
	}
}
