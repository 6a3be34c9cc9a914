package trinv

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
	"clsuite/internal/imitate"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "7292ae0985e79ea5743cf5d619ace62fb3826bc6dcfdc47b53973598657dcef0")
}

func TestDoublingInGlobalMemoryAlone(t *testing.T) {
	suitetest.Passes(t, "--define", "MAX_INNER=16", "--param", "block=128", "--param", "n=300", "--param", "triangle=lower,upper")
}

func TestReadingAUnitDiagonalIsWrong(t *testing.T) {
	edit := suitetest.Edit{File: "invert.cl", Old: "row >= column + unit", New: "row >= column"}
	suitetest.Wrong(t, edit, "--variant", "portable", "--param", "unit=true")
}

func TestNegativePaddingIsRefused(t *testing.T) {
	suitetest.Refused(t, []string{"parameter padding is -1"}, "--param", "padding=-1")
}

// OpenCL promises 32 KiB of local memory, which the largest block does not fit whole.
func TestPortableFits32KiB(t *testing.T) {
	suitetest.Command(t, imitate.Env(t, "SHIM_LOCAL_MEM=32768"), "run",
		"--variant", "portable", "--param", "block=128", "--param", "type=float,double").AllPass(t)
}

func TestFitsATinyDevice(t *testing.T) {
	suitetest.FitsTinyDevice(t, []string{"12"}, "--variant", "portable", "--param", "block=128", "--param", "triangle=upper")
}
