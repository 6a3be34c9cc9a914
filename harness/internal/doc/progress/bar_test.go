package progress

import (
	"bytes"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestBarIsCutToTheTerminal(t *testing.T) {
	if got, want := clip("\r        \r\r50% |██ | histo\rok", 8), "\r       \r\r50% |██\rok"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBarShowsOnlyOnATerminal(t *testing.T) {
	var log bytes.Buffer
	bar := NewBar(&log, 2)
	bar.Describe("histo")
	if err := bar.Set(2); err != nil || log.Len() > 0 {
		t.Errorf("it wrote %q (%v)", &log, err)
	}
}

func TestALogHearsOfALongRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		bar := NewRoundsBar(&log, "rounds are over")
		bar.Expect(9, 9)
		bar.Done(4)
		bar.Begin("scan/cpu/default")
		time.Sleep(50 * time.Second)
		bar.End()
		if got := log.String(); strings.Count(got, "\n") != 2 || !strings.HasSuffix(got, "after 40s: 4 of 9 rounds are over, and scan/cpu/default is running\n") {
			t.Errorf("the log is %q", got)
		}
	})
}
