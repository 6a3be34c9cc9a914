package spmv

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func mutants() suitetest.Mutants {
	return suitetest.Mutants{
		"entries of 10 bits":     {File: "portable.cl", Old: "values[entry] *", New: suitetest.TenBits("values[entry]", "") + " *"},
		"a scale of 1.0001":      {File: "portable.cl", Old: "y[row] = sum;", New: "y[row] = 1.0001f * sum;"},
		"the last entry is lost": {File: "portable.cl", Old: "entry < end;", New: "entry < min(end, (size_t)starts[n] - 1);"},
	}
}

func TestMutantsOnGeneratedData(t *testing.T) {
	mutants().Wrong(t, "--variant", "portable", "--param", "n=300", "--param", "per_row=3000")
}

func TestMutantsOnParboilsSet(t *testing.T) {
	mutants().Wrong(t, "--variant", "portable", "--dataset", suitetest.RealDataset(t, "spmv/medium"))
}
