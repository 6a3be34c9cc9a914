package peak

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "b5383f09cb513352dbaa5727abf51af45a5a9d4e3201fd0c4ba09a24ffc3985e", "--param", "limit=fp32")
}

func TestTransfersAndLaunchesAreTimed(t *testing.T) {
	for _, c := range suitetest.Passes(t, "--param", "limit=upload,download,launch") {
		if c.KernelNS <= 0 {
			t.Errorf("%s has no time", c.ID)
		}
	}
}

// With one pass in thousands missing, the sums must still be exact enough to tell.
func TestLongestChainsStayExact(t *testing.T) {
	flags := []string{"--param", "limit=fp32", "--param", "n=1", "--param", "passes=8192", "--define", "CHAINS=32"}
	suitetest.Passes(t, flags...)
	suitetest.Wrong(t, suitetest.Edit{File: "arithmetic.cl", Old: "pass = 0", New: "pass = 1"}, flags...)
}

func TestDroppedWorkIsWrong(t *testing.T) {
	for limit, edit := range map[string]suitetest.Edit{
		"fp64":   {File: "arithmetic.cl", Old: " * (k < CHAINS ? up : down)", New: ""},
		"int32":  {File: "arithmetic.cl", Old: "pass = 0", New: "pass = 1"},
		"local":  {File: "local.cl", Old: "row = 0", New: "row = 1"},
		"global": {File: "global.cl", Old: "< count", New: "< count - 1"},
		"launch": {File: "peak.cl", Old: "counts[launch] =", New: "if (launch != 7) counts[launch] ="},
	} {
		t.Run(limit, func(t *testing.T) { suitetest.Wrong(t, edit, "--param", "limit="+limit) })
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	suitetest.Refused(t, []string{"passes is 8193"}, "--param", "passes=8193")
	suitetest.Refused(t, []string{"COMPUTE_BYTES is 48"}, "--define", "COMPUTE_BYTES=48")
}
