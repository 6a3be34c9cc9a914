package mrigridding

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func mutants() suitetest.Mutants {
	return suitetest.Mutants{
		"signals of 10 bits":             {File: "sample.cl", Old: "(float2)(sample[0] * sample[5], sample[1] * sample[5])", New: suitetest.TenBits("(float2)(sample[0] * sample[5], sample[1] * sample[5])", "2")},
		"weights 1.0001 times too large": {File: "gpu.cl", Old: "= window[squared_distance];", New: "= window[squared_distance] * 1.0001f;"},
		"the outermost weight is lost":   {File: "gpu.cl", Old: "= window[squared_distance];", New: "= squared_distance == DISTANCES - 1 ? 0 : window[squared_distance];"},
	}
}

func TestMutantsOnGeneratedData(t *testing.T) {
	mutants().Wrong(t, "--variant", "gpu", "--param", "n=20000")
}

func TestMutantsOnRadialFolder(t *testing.T) {
	mutants().Wrong(t, "--variant", "gpu", "--dataset", suitetest.RealDataset(t, "../made/mri-gridding/radial"))
}
