package progress

import (
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestTimeLeftForgetsTheSlowFirstRounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bar := NewRoundsBar(io.Discard, "")
		bar.Expect(10, 10)
		defer bar.End()
		if got := bar.timeLeft(); got != "" {
			t.Errorf("before any round: %q", got)
		}
		for round, seconds := range []time.Duration{30, 30, 1, 3} {
			bar.Begin([]string{"a", "b"}[round%2])
			time.Sleep(seconds * time.Second)
			bar.Done(round + 1)
		}
		if got := bar.timeLeft(); got != "about 12s left" {
			t.Errorf("with 6 rounds of 2 s to go: %q", got)
		}
		if bar.Expect(10, 24); bar.timeLeft() != "12s to 40s left" {
			t.Errorf("with 6 to 20 rounds of 2 s to go: %q", bar.timeLeft())
		}
	})
}
