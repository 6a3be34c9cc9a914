package trsm

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func mutants() suitetest.Mutants {
	return suitetest.Mutants{
		"one factor of 10 bits":          {File: "../blocks/product_cpu.cl", Old: "* row[j];", New: "* " + suitetest.TenBits("row[j]", "") + ";"},
		"a scale of 1.0001":              {File: "../blocks/product_cpu.cl", Old: "* row[j];", New: "* (1.0001f * row[j]);"},
		"the last update loses one term": {File: "solve.cl", Old: "TILE_COLUMNS, top, staging", New: "TILE_COLUMNS, top - (top + TILE_ROWS >= n), staging"},
	}
}

func TestMutantsOnGeneratedData(t *testing.T) {
	mutants().Wrong(t, "--variant", "cpu", "--param", "n=1024")
}
