package commands

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"clsuite/harness/internal/record"
)

func TestProgressCountsWhatTheCommandDoes(t *testing.T) {
	for _, test := range []struct {
		operation record.Operation
		most      int
		want      string
	}{
		{record.Checking, 9, "4 of 9 cases are checked"},
		{record.Measuring, 36, "4 of at most 36 rounds are over"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			bar := NewApp(nil, nil, "", io.Discard, &log).Track(test.operation)
			bar.Expect(9, test.most)
			bar.Done(4)
			bar.Begin("scan/cpu/default")
			time.Sleep(30 * time.Second)
			if bar.End(); !strings.Contains(log.String(), test.want) {
				t.Errorf("the log is %q, want %q", &log, test.want)
			}
		})
	}
}
