package worker

import (
	"testing"
	"time"
)

func TestImpossibleEventTimesAreRefused(t *testing.T) {
	for name, test := range map[string]struct {
		spans []span
		want  int64
	}{
		"one launch":              {[]span{{"", 100, 600}}, 500},
		"queues that overlap":     {[]span{{"", 300, 900}, {"", 100, 500}}, 800},
		"an end before its start": {[]span{{"", 100, 900}, {"", 700, 600}}, 0},
		"a runtime without timer": {[]span{{"", 0, 1}}, 0},
		"longer than the wait":    {[]span{{"", 0, int64(time.Second)}}, 0},
		"no events":               {nil, 0},
	} {
		if ns, ok := believe(test.spans, time.Millisecond); ok != (test.want > 0) || ok && ns != test.want {
			t.Errorf("%s: got %d ns, believed: %v", name, ns, ok)
		}
	}
}
