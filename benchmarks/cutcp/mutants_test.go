package cutcp

import (
	"fmt"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func mutants() suitetest.Mutants {
	return suitetest.Mutants{
		"roots of 10 bits":               {File: "cpu.cl", Old: "return root;", New: "return " + suitetest.TenBits("root", "16") + ";"},
		"the fade has 144.01 for 144":    {File: "cpu.cl", Old: "(1 / CUTOFF_SQUARED)", New: "(1 / 144.01f)"},
		"the squared cutoff is 1% short": {File: "cpu.cl", Old: "fade > 0 ?", New: "squared < 0.99f * CUTOFF_SQUARED ?"},
	}
}

func TestMutantsOnGeneratedData(t *testing.T) {
	mutants().Wrong(t, "--variant", "cpu", "--dataset", "default")
}

func TestMutantsOnParboilsSet(t *testing.T) {
	visible := mutants()
	delete(visible, "the fade has 144.01 for 144")
	visible.Wrong(t, "--variant", "cpu", "--dataset", suitetest.RealDataset(t, "cutcp/small"))
}

// Far from the origin, a plane of atoms is moved as a whole by the rounding of its coordinate.
func TestChargedSheetPasses(t *testing.T) {
	const side = 12
	pqr := "ATOM 1 NA ION 1 -0.123 0 0 1 1\n"
	for i := range side * side {
		pqr += fmt.Sprintf("ATOM %d NA ION 1 260.377 %.1f %.1f 1 1\n", i+2, 1.1*float64(i%side), 1.1*float64(i/side))
	}
	suitetest.Passes(t, "--variant", "cpu", "--dataset", suitetest.Folder(t, map[string]string{
		"input/DESCRIPTION": "Inputs: sheet.pqr", "input/sheet.pqr": pqr,
	}))
}
