package lockstep

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func TestSidesAlternateUntilBothAreSatisfied(t *testing.T) {
	for wants, want := range map[[2]int]string{{1, 1}: "abAB", {3, 3}: "abababAB", {1, 3}: "abababAB", {3, 1}: "ababaBA"} {
		toA, fromB := pipe(t)
		toB, fromA := pipe(t)
		var order strings.Builder
		var writing sync.Mutex
		note := func(name string) {
			writing.Lock()
			defer writing.Unlock()
			order.WriteString(name)
		}
		side := func(name string, b *Turns, turns int) {
			for turn, more := 1, true; more; turn++ {
				note(name)
				more = b.Pass(turn < turns)
			}
			note(strings.ToUpper(name))
			b.Leave()
		}
		var sides sync.WaitGroup
		sides.Go(func() { side("a", Join(toA, fromA, true, time.Minute), wants[0]) })
		sides.Go(func() { side("b", Join(toB, fromB, false, time.Minute), wants[1]) })
		sides.Wait()
		if order.String() != want {
			t.Errorf("for %v turns: %s, want %s", wants, order.String(), want)
		}
	}
}

func TestASideGoesOnAloneIfTheOtherEndsOrHangs(t *testing.T) {
	for _, ends := range []bool{true, false} {
		in, other := pipe(t)
		_, out := pipe(t)
		limit := time.Millisecond
		if ends {
			_, limit = other.Close(), time.Hour
		}
		b := Join(in, out, false, limit)
		if !b.Pass(true) || b.Pass(false) {
			t.Errorf("ends: %v: the side's own wish should decide", ends)
		}
		if b.Leave(); b.Overdue() == ends {
			t.Errorf("ends: %v, overdue: %v", ends, b.Overdue())
		}
	}
}
