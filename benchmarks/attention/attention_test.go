package attention

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "250d02e2df0840324575943793da1fbb960c68d6cd315f2dd4a3115deffa66e6")
}

func TestBadShapesAreRefused(t *testing.T) {
	suitetest.Refused(t, []string{"heads is 5", "multiple of kv_heads"}, "--param", "heads=5")
}

// The contexts are about as long as that of the default dataset.
func TestSubtleMistakesAreWrong(t *testing.T) {
	const droppedKey, halfSums, halfWeights, halfScores = "context == 8001", "context == 8002", "context == 8003", "context == 8004"
	const noLargest, skippedHundredth = "context == 8005", "context == 8006"
	const weigh, score = "sum += weights[key] * vload_half(key * head_size, v);", "scale * sum;"
	halfIf := func(condition, value string) string {
		return "(" + condition + " ? " + suitetest.TenBits(value, "") + " : " + value + ")"
	}
	suitetest.WrongBySize(t, []suitetest.Edit{
		{File: "portable.cl", Old: score, New: droppedKey + " && query == 1 && key == 777 ? -1e30f : " +
			halfIf(halfScores, "scale * sum") + ";"},
		{File: "portable.cl", Old: "fmax(largest, maxima[i]);", New: noLargest + " ? 0 : fmax(largest, maxima[i]);"},
		{File: "portable.cl", Old: weigh, New: "if (!(" + skippedHundredth + " && key % 100 == 73)) sum = " +
			halfIf(halfSums, "sum") + " + " + halfIf(halfWeights, "weights[key]") + " * vload_half(key * head_size, v);"},
	}, "context", 8000, []int{8001, 8002, 8003, 8004, 8005, 8006}, "--variant", "portable")
}

// With 1001 keys, each kernel leaves out a hundredth of them.
func TestSkippedHundredthIsWrong(t *testing.T) {
	edits := []suitetest.Edit{
		{File: "cpu.cl", Old: "keys = min(end - first, (uint)BLOCK);",
			New: "keys = min(end - first, (uint)BLOCK) - (context == 1001 && first % (3 * BLOCK) == 0);"},
		{File: "gpu.cl", Old: "split_keys), scale};", New: "split_keys) - (context == 1001 && split < 10), scale};"},
	}
	suitetest.WrongBySize(t, edits, "context", 1000, []int{1001}, "--variant", "cpu,gpu")
	t.Run("matrix units, in one launch", func(t *testing.T) {
		suitetest.WrongBySize(t, edits, "context", 1000, []int{1001}, "--variant", "gpu", "--param", "heads=22",
			"--param", "head_size=80", "--define", "PRODUCT=2", "--define", "LAUNCHES=1", "--define", "SPLITS=10")
	})
}

// Seven queries leave a slot of the scores unused, and five vectors of a head leave the last strip partly filled.
func TestCPUFillsUpSlotsAndStrips(t *testing.T) {
	suitetest.CPUPaths(t, map[string]suitetest.Path{"earlier blocks shrink": {
		Params: "heads=7 kv_heads=1 head_size=80 context=2001", Defines: "LANES=16 HEADS=7 SLOTS=8",
		Mistake: suitetest.Edit{File: "cpu.cl", Old: "pass->shrink.of[0][h]", New: "pass->shrink.of[0][0]"},
	}})
}
