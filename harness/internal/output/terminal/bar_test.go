package terminal

import (
	"bytes"
	"testing"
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
