package terminal

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"clsuite/harness/internal/record"
)

func TestAWaitIsNotSilentInALog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var text strings.Builder
		log := NewProgressLog(&text)
		NodeProgress(&strings.Builder{}, log)([]record.Node{{State: record.NodeRunning}})
		time.Sleep(30 * time.Second)
		log.End()
		advance, end := DownloadLog(&text, "a.tgz", 9e6)
		advance(5e6)
		time.Sleep(30 * time.Second)
		end()
		if want := "suite: after 20s: nodes: 0 pending, 1 running, 0 done, 0 failed\nsuite: after 20s: 5 MB of a.tgz are fetched\n"; text.String() != want {
			t.Errorf("the log is %q", &text)
		}
	})
}
