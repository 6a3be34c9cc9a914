package trsm

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func mutants() suitetest.Mutants {
	return suitetest.Mutants{
		"one factor of 10 bits":          {File: "../blocks/register_tile.cl", Old: "* b[j * b_across];", New: "* " + suitetest.TenBits("b[j * b_across]", "") + ";"},
		"a scale of 1.0001":              {File: "../blocks/register_tile.cl", Old: "* b[j * b_across];", New: "* (1.0001f * b[j * b_across]);"},
		"the last update loses one term": {File: "cpu_slivers.cl", Old: "rows, copy, solved);", New: "rows, copy, solved - (next == n && line < right));"},
	}
}

// With ITEM_ROWS, every machine takes the slivers.
func TestMutantsOnGeneratedData(t *testing.T) {
	mutants().Wrong(t, "--variant", "cpu", "--define", "ITEM_ROWS=16", "--param", "n=1024")
}
