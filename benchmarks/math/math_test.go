package math

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/known"
	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.PlainCaseConforms(t) }

// eachSignature has a case for each branch of the kernel.
var eachSignature = []string{
	"--case", "*/small", "--case", "*/function=ilogb", "--case", "*/function=fma", "--case", "*/function=remquo",
	"--case", "*/function=pow,type=double", "--case", "*/function=rootn", "--case", "*/function=modf,type=double",
	"--case", "*/function=frexp", "--case", "*/function=nan", "--case", "*/function=exp,options=*",
}

var typeOrWidth = regexp.MustCompile(`[,/](type|width)=\w+`)

// Each case is a program of its own, so all of them would take minutes. scripts/runtime-matrix checks those.
func TestEachSignatureAndTheKnownFailures(t *testing.T) {
	sample := suitetest.Command(t, nil, "check", eachSignature...)
	sample.AsKnown(t)
	failures, err := known.Read(os.DirFS(".."), sample.Device)
	if err != nil {
		t.Fatal(err)
	}
	cases := []string{"--case", "*/small"}
	// One case of a function stands for its other types and widths.
	seen := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(failures)) {
		function := typeOrWidth.ReplaceAllString(id, "")
		if strings.HasPrefix(id, "math/") && !seen[function] {
			seen[function], cases = true, append(cases, "--case", id)
		}
	}
	suitetest.Command(t, nil, "check", cases...).AsKnown(t)
}

func TestVectorsAreCleanUnderOclgrind(t *testing.T) {
	suitetest.Command(t, nil, "check", "--sanitize", "--case", "*/function=ldexp,hard=50,n=100,width=3",
		"--param", "hard=50", "--param", "n=100", "--param", "width=3").AllPass(t)
}

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "f5bbcc4298c8e1eeb3acf9bef01f559a93a13705e4dee8e56da79806626564c9", "--case", "*/small")
}

// The bound of sin is 4 ULP. This one rounds correctly, and then moves some results by 6.
func TestTwoULPPastTheBoundIsWrong(t *testing.T) {
	got := suitetest.Wrong(t, suitetest.Edit{
		File: "portable.cl", Old: "value = FUNCTION(ARGUMENT(x));",
		New: "value = sin((double)x[i]); if (value > 0.6f && value < 0.9f) value = as_float(as_int(value) + 6);",
	}, "--case", "*/small")
	if !strings.Contains(got.Message, "ULP, and the bound is 4") {
		t.Errorf("the message lacks the error and the bound: %s", got.Message)
	}
}

func TestSkippedCallsAreWrong(t *testing.T) {
	const call = "value = FUNCTION(ARGUMENT(x));"
	suitetest.Mutants{
		"a hundredth of the elements": {File: "portable.cl", Old: "pass-- > 0;", New: "pass-- > 0 && i % 100 != 73;"},
		"a hundredth of the passes":   {File: "portable.cl", Old: "? 1 : passes;", New: "? 1 : passes - 1;"},
		"one call for all passes":     {File: "portable.cl", Old: call, New: "value = FUNCTION(LOAD(x));"},
	}.Wrong(t, "--param", "passes=100", "--case", "*/small/passes=100")
}

func TestBadParametersAreRefused(t *testing.T) {
	suitetest.Refused(t, []string{"parameter passes is -1"}, "--param", "passes=-1")
	suitetest.Refused(t, []string{"parameter hard is -1"}, "--param", "hard=-1")
}
