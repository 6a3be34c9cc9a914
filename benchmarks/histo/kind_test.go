package histo

import (
	"os"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

// copyOfGPU returns flags that select gpu2, which has gpu's source and defines and the given line.
func copyOfGPU(t *testing.T, line string) []string {
	const gpu = "[variants.gpu]\n"
	copied := "[variants.gpu2]\n" + line + "\n" + tableAfter(t, gpu) + "\n\n" + gpu
	return []string{"--variant", "gpu2", "--benchmarks", suitetest.Edited(t, suitetest.Edit{File: "benchmark.toml", Old: gpu, New: copied})}
}

// tableAfter returns the manifest's lines from a header to the next blank one.
func tableAfter(t *testing.T, header string) string {
	text, err := os.ReadFile("benchmark.toml")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(text), header)
	table, _, _ := strings.Cut(rest, "\n\n")
	return table
}

func TestCopyOfAVariantRunsAsItsKind(t *testing.T) {
	if got := suitetest.Passes(t, copyOfGPU(t, `kind = "gpu"`)...)[0].ID; got != "histo/gpu2/small" {
		t.Errorf("the case is %s", got)
	}
}

func TestCopyWithoutAKindIsToldOfIt(t *testing.T) {
	outcome := suitetest.Run(t, copyOfGPU(t, "")...)
	if outcome.Exit != 1 || !strings.Contains(outcome.Cases[0].Message, `If gpu2 is a copy, it needs kind = "gpu"`) {
		t.Errorf("got %+v", outcome)
	}
}

func TestUnknownKindIsRefused(t *testing.T) {
	want := []string{"benchmark.toml:", `variants.gpu2.kind: unknown kind "gpuu": did you mean "gpu"? (valid: cpu, gpu, portable)`}
	suitetest.Refused(t, want, copyOfGPU(t, `kind = "gpuu"`)...)
}
