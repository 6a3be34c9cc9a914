package axpy

import (
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "6e94c293a3902eb02ec368e30c708f800dbed92c31842d6b95e37cb6e3330803")
}

// A compiler skips an unused branch of the switch, so only building both finds a fault in either.
// The other tests build it with 0.
func TestRelaxedWorkGroupSize(t *testing.T) {
	suitetest.Passes(t, "--variant", "portable", "--define", "RELAX_WORKGROUP_SIZE=1")
}

func TestOtherShapes(t *testing.T) {
	suitetest.Passes(t, "--variant", "portable", "--param", "type=half,complex-float", "--param", "n=1000",
		"--define", "VW=1", "--define", "WPT=3", "--define", "WGS=48")
}

func TestExactFormSkipsOtherSizes(t *testing.T) {
	outcome := suitetest.Run(t, "--param", "form=exact", "--param", "n=16384,16385")
	if outcome.Exit != 0 || len(outcome.Cases) != 2 {
		t.Fatalf("exit code %d with %d cases:\n%s", outcome.Exit, len(outcome.Cases), outcome.Stderr)
	}
	if c := outcome.Cases[1]; c.Status != "skipped" || !strings.Contains(c.Message, "multiple of") {
		t.Errorf("%s is %s: %s", c.ID, c.Status, c.Message)
	}
}

func TestBrokenKernelsAreWrong(t *testing.T) {
	for name, test := range map[string]struct{ file, old, new, param string }{
		"the tail is left out":          {"axpy.cl", "i < end;", "i < end - 1;", "n=4099"},
		"an element between is changed": {"axpy.cl", "const Index at", "if (i == 0) y[y_offset + 1] *= 1.000001f; const Index at", "form=strided"},
		"batches share an alpha":        {"axpy.cl", "alphas[batch]", "alphas[0]", "form=batched"},
		"i squared is 1":                {"types.cl", "-(x).s1", "(x).s1", "type=complex-float"},
		"doubles get a float's alpha":   {"types.cl", "(REAL)(alpha).s0", "(float)(alpha).s0", "type=double"},
		"alpha is off in its 5th digit": {"types.cl", "(REAL)(alpha).s0", "(REAL)(1.00001f * (alpha).s0)", "type=float"},
		"halves are a percent off":      {"types.cl", "(REAL)(alpha).s0", "(REAL)(1.01f * (alpha).s0)", "type=half"},
	} {
		t.Run(name, func(t *testing.T) {
			suitetest.Wrong(t, suitetest.Edit{File: test.file, Old: test.old, New: test.new}, "--param", test.param)
		})
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	suitetest.Refused(t, []string{"y_inc is 0"}, "--param", "form=strided", "--param", "y_inc=0")
	suitetest.Refused(t, []string{"x_offset is -1"}, "--param", "form=batched", "--param", "x_offset=-1")
	suitetest.Refused(t, []string{"alpha", "overflow"}, "--param", "type=half", "--param", "alpha=70000.0")
	suitetest.Refused(t, []string{"VW is 3"}, "--define", "VW=3")
}
