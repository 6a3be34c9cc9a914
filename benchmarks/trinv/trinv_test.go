package trinv

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "7292ae0985e79ea5743cf5d619ace62fb3826bc6dcfdc47b53973598657dcef0")
}

func TestDoublingInGlobalMemoryAlone(t *testing.T) {
	suitetest.Passes(t, "--define", "MAX_INNER=16", "--param", "block=128", "--param", "n=300", "--param", "triangle=lower,upper")
}

func TestBrokenKernelsAreWrong(t *testing.T) {
	for name, edit := range map[string]suitetest.Edit{
		"a doubling loses its last terms": {File: "invert.cl", Old: "0, row + SHARE_ROWS)", New: "0, row)"},
		"a unit diagonal is read":         {File: "invert.cl", Old: "row >= column + unit", New: "row >= column"},
	} {
		t.Run(name, func(t *testing.T) { suitetest.Wrong(t, edit, "--variant", "portable", "--param", "unit=true") })
	}
}

func TestNegativePaddingIsRefused(t *testing.T) {
	suitetest.Refused(t, []string{"parameter padding is -1"}, "--param", "padding=-1")
}
