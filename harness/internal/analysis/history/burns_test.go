package history

import (
	"testing"
	"time"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

func TestALatestBurnThatDidNotPassIsUnproven(t *testing.T) {
	for _, test := range []struct {
		seconds float64
		errors  int64
		want    evidence.Finding
	}{{60, 0, evidence.Good}, {1, 0, evidence.Unproven}, {60, 2, evidence.Unproven}} {
		r := &record.Result{
			Started:   time.Date(2026, 3, 1, 2, 0, 0, 0, time.UTC),
			Settings:  record.Settings{Burn: time.Minute, NoSamples: true, Rounds: 1},
			Telemetry: &record.Telemetry{After: map[record.Counter]int64{record.UncorrectedECC: test.errors}},
			Cases:     []*record.Case{{ID: "a/b/c", Status: record.Pass, Burn: &record.Burn{Seconds: test.seconds}}},
		}
		earlier := *r
		earlier.Started = r.Started.Add(-oneDay)
		nights := []*Night{NewNight("earlier.json", &earlier), NewNight("burn.json", r)}
		if got := Of(nights, Options{Threshold: 0.05}).Evidence.Verdict(); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
