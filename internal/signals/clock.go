package signals

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// SIGSTOP and a container's freezer cannot be caught, so a pause shows as a gap between two heartbeats.
const (
	beat = 250 * time.Millisecond
	// A longer gap counts toward no time limit.
	longestCounted = 2 * beat
	// A longer gap is more than a busy machine explains.
	surelyPaused = 2 * time.Second
)

var clock struct {
	sync.Mutex
	read time.Time
	lost time.Duration
}

var pauses atomic.Int64

// Now reads a clock that stands still while the process is suspended. Only its differences have a meaning.
func Now() time.Time {
	clock.Lock()
	defer clock.Unlock()
	now := time.Now()
	if gap := now.Sub(clock.read); clock.read.IsZero() {
		go keepBeat()
	} else if gap > longestCounted {
		if clock.lost += gap; gap > surelyPaused {
			pauses.Add(1)
		}
	}
	clock.read = now
	return now.Add(-clock.lost)
}

func keepBeat() {
	for range time.Tick(beat) {
		Now()
	}
}

// Since returns how long the process has been awake since a time from Now.
func Since(then time.Time) time.Duration { return Now().Sub(then) }

// WatchForPause returns a function that reports whether the process has been suspended since this call.
func WatchForPause() (paused func() bool) {
	count := func() int64 {
		Now()
		return pauses.Load()
	}
	before := count()
	return func() bool { return count() != before }
}

// WithTimeout is context.WithTimeout by the clock of Now. When the time is up, the context's cause is
// context.DeadlineExceeded.
func WithTimeout(parent context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	began := Now()
	go func() {
		for left := limit; left > 0; left = limit - Since(began) {
			select {
			case <-time.After(left):
			case <-ctx.Done():
				return
			}
		}
		cancel(context.DeadlineExceeded)
	}()
	return ctx, func() { cancel(nil) }
}
