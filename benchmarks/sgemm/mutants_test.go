package sgemm

import (
	"fmt"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
	"clsuite/datasets"
)

func mutants() suitetest.Mutants {
	return suitetest.Mutants{
		"one factor of 10 bits": {File: "../blocks/register_tile.cl", Old: "* b[j * b_across];", New: "* " + suitetest.TenBits("b[j * b_across]", "") + ";"},
		"a scale of 1.0001":     {File: "../blocks/register_tile.cl", Old: "* b[j * b_across];", New: "* (1.0001f * b[j * b_across]);"},
		"the last term is lost": {File: "cpu.cl", Old: "#if ALGORITHM == 2", New: "#define share_of(d, extent, tile) share_of(d, extent - (d == 2), tile)\n#if ALGORITHM == 2"},
	}
}

func TestMutantsOnGeneratedData(t *testing.T) {
	mutants().Wrong(t, "--variant", "cpu", "--param", "k=1024")
}

func TestTF32IsWrongInLongSums(t *testing.T) {
	suitetest.Wrong(t, mutants()["one factor of 10 bits"], "--variant", "cpu", "--param", "k=8192")
}

func TestMutantsOnParboilsSet(t *testing.T) {
	mutants().Wrong(t, "--variant", "cpu", "--dataset", suitetest.RealDataset(t, "sgemm/small"))
}

// Parboil's medium set has sums of 992 products of values from 0 to 1.
func TestMutantsOnLongPositiveSums(t *testing.T) {
	set := deepFolder(t, func(i int) float64 { return datasets.Seed(1).Between(i, 0, 1) })
	suitetest.Passes(t, "--variant", "cpu", "--dataset", set)
	mutants().Wrong(t, "--variant", "cpu", "--dataset", set)
}

// Equal terms round the same way each time, so their errors do not cancel.
func TestConstantMatricesPass(t *testing.T) {
	suitetest.Passes(t, "--variant", "cpu", "--dataset", deepFolder(t, func(int) float64 { return 0.1 }))
}

func deepFolder(t *testing.T, element func(i int) float64) string {
	const rows, depth = 24, 992
	files := map[string]string{"input/DESCRIPTION": "Inputs: a.txt absent.txt bt.txt"}
	for which, name := range []string{"input/a.txt", "input/bt.txt"} {
		text := fmt.Append(nil, rows, depth)
		for i := range rows * depth {
			text = fmt.Append(text, " ", element(2*i+which))
		}
		files[name] = string(text)
	}
	return suitetest.Folder(t, files)
}
