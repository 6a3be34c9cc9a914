package trinv

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func mutants() suitetest.Mutants {
	return suitetest.Mutants{
		"reciprocals of 10 bits":          {File: "invert.cl", Old: "1 / triangle[i * BASE + i]", New: suitetest.TenBits("1 / triangle[i * BASE + i]", "")},
		"a scale of 1.0001":               {File: "invert.cl", Old: "= sign * sums[j];", New: "= 1.0001f * sign * sums[j];"},
		"a doubling loses its last terms": {File: "invert.cl", Old: "0, row + SHARE_ROWS)", New: "0, row)"},
	}
}

func TestMutantsOnGeneratedData(t *testing.T) {
	mutants().Wrong(t, "--variant", "portable", "--param", "block=128", "--param", "n=256")
}
