package qgemv

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "de1bb43961558d05e0b925fb756fc72adbc56bc7bc586a6b269fac9eed808683", "--param", "bits=4")
}

func TestBadShapesAreRefused(t *testing.T) {
	suitetest.Refused(t, []string{"k is 48", "multiple of the block size"}, "--param", "k=48")
	suitetest.Refused(t, []string{"vectors", "8"}, "--param", "vectors=9")
}

// The rows are as long as those of the default dataset.
var longRows = []string{"--param", "k=4096", "--param", "bits=4"}

func TestSubtleMistakesAreWrong(t *testing.T) {
	const swappedNibbles, halfSums, halfWeights, skippedHundredth = "m == 41", "m == 42", "m == 43", "m == 44"
	const weight, add = "weight_of(weights + at * 4 * BITS, i)", "sum += vload_half(at, scales) * unscaled;"
	swapped := "weight_of(weights + at * 4 * BITS, " + swappedNibbles + " && at == 98 && i % 16 == 3 ? i ^ 16 : i)"
	rounded := suitetest.TenBits("vload_half(at, scales) * "+weight, "") + " / vload_half(at, scales)"
	suitetest.WrongBySize(t, []suitetest.Edit{
		{File: "portable.cl", Old: weight, New: "(" + halfWeights + " ? " + rounded + " : " + swapped + ")"},
		{File: "portable.cl", Old: add, New: "if (!(" + skippedHundredth + " && at % 100 == 73)) " + add +
			"if (" + halfSums + ") sum = " + suitetest.TenBits("sum", "") + ";"},
	}, "m", 40, []int{41, 42, 43, 44}, append(longRows, "--variant", "portable")...)
}

// With 41 rows, each kernel leaves out a hundredth of the blocks.
func TestSkippedHundredthIsWrong(t *testing.T) {
	edits := []suitetest.Edit{
		{File: "cpu.cl", Old: "sums[s][v] +=", New: "if (m != 41 || block % 100 != 73) sums[s][v] +="},
		{File: "gpu.cl", Old: "now = next;", New: "now = next; if (m == 41 && first + WARPS + warp == 18) now.columns[1] = 0;"},
	}
	suitetest.WrongBySize(t, edits, "m", 40, []int{41}, append(longRows, "--variant", "cpu,gpu")...)
	t.Run("matrix units", func(t *testing.T) {
		suitetest.WrongBySize(t, edits, "m", 40, []int{41},
			append(longRows, "--variant", "gpu", "--param", "vectors=3", "--define", "PRODUCT=2", "--define", "TILES=2")...)
	})
}
