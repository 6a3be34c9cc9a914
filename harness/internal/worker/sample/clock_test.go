package sample

import (
	"strings"
	"testing"
	"time"

	"clsuite/harness/internal/worker/execute"
)

// seen is an execution that the host saw from one microsecond to another. The device saw it in spans
// of nanoseconds.
func seen(began, ended int64, spans ...int64) Execution {
	e := Execution{Timing: execute.Timing{Began: time.UnixMicro(began), Ended: time.UnixMicro(ended)}}
	for i := 0; i < len(spans); i += 2 {
		e.Spans = append(e.Spans, execute.Span{Start: spans[i], End: spans[i+1]})
	}
	return e
}

func TestImpossibleEventTimesAreRefused(t *testing.T) {
	for name, test := range map[string]struct {
		spans []int64
		want  int64
	}{
		"one launch":              {[]int64{100, 600}, 500},
		"queues that overlap":     {[]int64{300, 900, 100, 500}, 800},
		"an end before its start": {[]int64{100, 900, 700, 600}, 0},
		"a runtime without timer": {[]int64{0, 1}, 0},
		"longer than the wait":    {[]int64{0, int64(time.Second)}, 0},
		"no events":               {nil, 0},
	} {
		if start, end, ok := seen(0, 1000, test.spans...).extent(); ok != (test.want > 0) || ok && end-start != test.want {
			t.Errorf("%s: got %d ns, believed: %v", name, end-start, ok)
		}
	}
}

func TestTheClockIsHeldFromBothSides(t *testing.T) {
	for name, test := range map[string]struct {
		rate float64
		// late is how long the host takes to hear of each execution's end, in microseconds.
		late int64
		want string
	}{
		"right":                  {1, 50, ""},
		"right, on a busy host":  {1, 15_000, ""},
		"a slightly other rate":  {0.97, 50, ""},
		"ticks of 125/3 ns":      {3.0 / 125, 50, "too small"},
		"slow by a fifth":        {0.8, 50, "too small"},
		"fast, in short kernels": {1.25, 50, "too large"},
	} {
		var check clockCheck
		for _, at := range []int64{0, 25_000} {
			device := func(microsecond int64) int64 { return 1e12 + int64(test.rate*1000*float64(microsecond)) }
			check.observe(seen(at, at+40+test.late, device(at+30), device(at+40)))
		}
		if fault := check.fault(); (fault == "") != (test.want == "") || !strings.Contains(fault, test.want) {
			t.Errorf("%s: the fault is %q, want %q", name, fault, test.want)
		}
	}
}
