package measure

import (
	"slices"
	"testing"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
)

func TestOnlyOclgrindGivesACaseItsOwnEnvironment(t *testing.T) {
	usual := manifest.Benchmark{Manifest: &manifest.Manifest{}}
	unwatched := manifest.Benchmark{Manifest: &manifest.Manifest{SkipUninitialisedCheck: true}}
	for platform, shared := range map[string]bool{"NVIDIA CUDA": true, "Oclgrind": false} {
		run := &Run{header: record.Result{Device: record.Device{Platform: platform}}}
		a, b := run.worker(plan.Case{Of: &usual}).variables(), run.worker(plan.Case{Of: &unwatched}).variables()
		if slices.Equal(a, b) != shared {
			t.Errorf("on %s, the environments are %q and %q", platform, a, b)
		}
	}
}
