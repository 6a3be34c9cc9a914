package history

import (
	"testing"
	"time"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

func TestAKnownFailureDoesNotHideAWorseOne(t *testing.T) {
	statuses := map[rune]record.Status{'w': record.Wrong, 'c': record.Crash, 't': record.Timeout, 's': record.Skipped}
	// A letter is a night's status, and a dot is a pass.
	for _, test := range []struct {
		nights, changes string
		since           time.Time
		want            evidence.Finding
	}{
		{"wwwww", "", time.Time{}, evidence.Good},
		{"wwwcc", "003.json failed k0 true", time.Time{}, evidence.Failed},
		{"wwwss", "003.json failed k0 true", time.Time{}, evidence.Failed},
		{"cccww", "", time.Time{}, evidence.Good},
		{"cctcc", "002.json failed k0 false", time.Time{}, evidence.Good},
		{"wwc..", "002.json failed k0 false; 003.json fixed k0 false", time.Time{}, evidence.Good},
		{".wwcc", "001.json failed k0 false; 003.json failed k0 true", day(2), evidence.Failed},
		{"wwwcc", "003.json failed k0 false", day(4), evidence.Good},
	} {
		f := nightly(len(test.nights), 1)
		for night, letter := range test.nights {
			if letter != '.' {
				f[night].Cases[0] = &record.Case{ID: f[night].Cases[0].ID, Status: statuses[letter]}
			}
		}
		if h := f.history(test.since); h.Evidence.Verdict() != test.want || told(h.Changes) != test.changes {
			t.Errorf("%s: the finding is %d, with %q", test.nights, h.Evidence.Verdict(), told(h.Changes))
		}
	}
}
