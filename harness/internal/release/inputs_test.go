package main

import (
	"strings"
	"testing"

	"clsuite/benchmarks"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/release/inputhash"
)

// A manifest's input is made only after its build in a round, so this shows that hashing needs no build.
func TestAManifestsInputIsHashedWithoutOpenCL(t *testing.T) {
	t.Setenv("SUITE_OPENCL_LIBRARY", "no-such-library")
	library, err := manifest.Discover(benchmarks.Files, nil)
	must(t, err)
	cases, err := inputhash.Cases(library, plan.Selection{Names: []string{"../../../" + declarative}})
	must(t, err)
	released := string(contents(t, "testdata/9a23b58/inputs.txt"))
	if len(cases) != 1 || !strings.Contains(released, cases[0].ID+" "+cases[0].InputSHA256+"\n") {
		t.Errorf("the release has not the one hash of %v", cases)
	}
}
