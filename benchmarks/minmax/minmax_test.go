package minmax

import (
	"math"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
	"clsuite/harness/verify"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "506f5e77c611c5d0f85e34c172ba56dddc7da546573bde9bc14ea58ebf1825e0")
}

func TestSpecialValuesInFloat(t *testing.T) {
	suitetest.Passes(t, "--variant", "all", "--param", "type=float", "--param", "specials=nan,zeros,negative", "--param", "n=1,5001")
}

func TestReferenceOnSpecialValues(t *testing.T) {
	nan, minusZero := math.NaN(), math.Copysign(0, -1)
	for _, test := range []struct{ values, want []float64 }{
		{[]float64{nan, 3, nan, -2, nan}, []float64{-2, 3}},
		{[]float64{nan, nan}, []float64{nan, nan}},
		{[]float64{0, minusZero, 0}, []float64{minusZero, 0}},
		{[]float64{minusZero}, []float64{minusZero, minusZero}},
		{[]float64{1, math.Inf(1), math.Inf(-1)}, []float64{math.Inf(-1), math.Inf(1)}},
	} {
		if result := verify.Exact(reference(test.values), test.want); result.Mismatches > 0 {
			t.Errorf("%v: %v", test.values, result)
		}
	}
}

func TestBrokenKernelsFail(t *testing.T) {
	suitetest.Faults(t, "tree.cl", "extremes[1] = FLIP(highs[0]);", "extremes[1]", "--variant", "portable")
}

// The well-known mistake computes the strided index 2*s*id, and then subscripts by id. It is right
// as long as the extremes fall to low ids, so they go to the last work-items of a group.
func TestStridedIndexMistakeIsWrong(t *testing.T) {
	got := suitetest.Wrong(t, suitetest.Edit{
		File: "tree.cl",
		Old:  "s = WGS / 2; s > 0; s /= 2) {\n        barrier(CLK_LOCAL_MEM_FENCE);\n        if (id < s) {",
		New:  "s = 1; s < WGS; s *= 2) {\n barrier(CLK_LOCAL_MEM_FENCE);\n uint index = 2 * s * id;\n if (index < WGS) {",
	}, "--variant", "portable", "--param", "extremes=last", "--param", "n=10240")
	if !strings.Contains(got.Message, "extremes") {
		t.Errorf("the message does not name the buffer: %s", got.Message)
	}
}

func TestSkippedTailIsWrong(t *testing.T) {
	for variant, file := range map[string]string{"gpu-long": "gpu.cl", "cpu": "cpu.cl"} {
		edit := suitetest.Edit{File: file, Old: "i < n;", New: "i < n - 1;"}
		suitetest.Wrong(t, edit, "--variant", variant, "--param", "extremes=tail")
	}
}

func TestBadSizeIsRefused(t *testing.T) {
	suitetest.Refused(t, []string{"parameter n is 0"}, "--param", "n=0")
	suitetest.Refused(t, []string{"define GROUPS_PER_UNIT is 0"}, "--variant", "gpu", "--define", "GROUPS_PER_UNIT=0")
}

// The extremes come last, where an index of 32 bits would not reach.
func TestMoreElementsThan32BitsCount(t *testing.T) {
	outcome := suitetest.Run(t, "--device", "gpu", "--variant", "all", "--skip", "*/cpu/*", "--cache", "warm",
		"--param", "n=4294967301", "--param", "type=int", "--param", "extremes=last")
	if strings.Contains(outcome.Stderr, "no device matches") || strings.Contains(outcome.Stderr, "every case was skipped") {
		t.Skip("it needs a GPU that can allocate 16 GiB")
	}
	outcome.AllPass(t)
}

func TestEachPath(t *testing.T) {
	suitetest.Paths(t, map[string]suitetest.Path{
		"one group": {
			Params: "n=4001 extremes=tail", Defines: "ONE_LAUNCH=true SEVERAL_GROUPS=false",
			Mistake: suitetest.Edit{File: "one_launch.cl", Old: "n - 1)]", New: "n - 2)]"},
		},
		"several groups": {
			Params: "n=10007 extremes=tail", Defines: "ONE_LAUNCH=true SEVERAL_GROUPS=true",
			Mistake: suitetest.Edit{File: "one_launch.cl", Old: "other < groups;", New: "other < 1 && other != group;"},
		},
	})
}
