// Package lockstep lets two processes work strictly in turn, each for as long as either wants to.
package lockstep

import (
	"io"
	"time"
)

// What a side says as it hands over.
const (
	wantsMore = 'm'
	satisfied = 's'
	leaving   = 'l'
)

// A Baton is one side's hold on the turns. If the other side ends, or keeps its turn too long, this
// side goes on alone.
type Baton struct {
	in             <-chan byte
	out            io.Writer
	limit          time.Duration
	alone, overdue bool
}

// Join waits until both sides have called it, and then for this side's first turn. Exactly one side
// leads. in reads what the other side's out writes, and limit bounds each wait.
func Join(in io.Reader, out io.Writer, leads bool, limit time.Duration) *Baton {
	heard := make(chan byte, 1)
	go func() {
		defer close(heard)
		for word := make([]byte, 1); ; heard <- word[0] {
			if _, err := io.ReadFull(in, word); err != nil {
				return
			}
		}
	}()
	b := &Baton{in: heard, out: out, limit: limit}
	if leads {
		b.wait()
	} else {
		b.Pass(true)
	}
	return b
}

// Pass gives the other side a turn, and returns when that is over. more tells that this side wants
// to go on, and the result tells whether either does.
func (b *Baton) Pass(more bool) bool {
	if more {
		b.say(wantsMore)
	} else {
		b.say(satisfied)
	}
	return b.wait() == wantsMore || more
}

// Leave returns once the other side has done its last turn's work too.
func (b *Baton) Leave() {
	b.Pass(false)
	b.quit()
}

// Overdue reports whether a wait reached the limit, so that both sides may have worked at once.
func (b *Baton) Overdue() bool { return b.overdue }

func (b *Baton) say(word byte) {
	if !b.alone {
		// If the other side has ended, wait finds that out.
		_, _ = b.out.Write([]byte{word})
	}
}

func (b *Baton) quit() {
	b.say(leaving)
	b.alone = true
}

func (b *Baton) wait() byte {
	if b.alone {
		return leaving
	}
	select {
	case word, open := <-b.in:
		b.alone = !open || word == leaving
		return word
	case <-time.After(b.limit):
		b.overdue = true
		b.quit()
		return leaving
	}
}
