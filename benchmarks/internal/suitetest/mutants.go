package suitetest

import (
	"fmt"
	"slices"
	"testing"
)

// Mutants are subtle mistakes in a kernel, by name.
type Mutants map[string]Edit

// Wrong requires the one case that args select to be wrong with each mutant in
// turn. go test -v shows the messages.
func (m Mutants) Wrong(t *testing.T, args ...string) {
	t.Helper()
	for name, edit := range m {
		t.Run(name, func(t *testing.T) {
			outcome := Run(t, slices.Concat([]string{"--benchmarks", Edited(t, edit)}, args)...)
			if outcome.Exit != 1 || len(outcome.Cases) != 1 || outcome.Cases[0].Status != "wrong" {
				t.Fatalf("got %+v, want one wrong case", outcome)
			}
			t.Log(outcome.Cases[0].Message)
		})
	}
}

// TenBits returns OpenCL C that rounds value to 10 bits of fraction, as TF32 and half do. value is
// a float if lanes is "", and else a vector of that many.
func TenBits(value, lanes string) string {
	return fmt.Sprintf("as_float%[2]s((as_uint%[2]s(%[1]s) + 0x1000u) & ~0x1fffu)", value, lanes)
}
