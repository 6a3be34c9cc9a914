package blame

import (
	"math"
	"slices"
	"strings"
	"testing"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/internal/format/element"
)

func outputOf[T any](typeName string, got, want []T) *output {
	t, _ := element.Named(typeName)
	o := &output{Buffer: &folder.Buffer{Name: "y"}, element: t, got: job.Bytes(got), want: job.Bytes(want)}
	if t.Floating() {
		o.rel = 1e-5
	}
	o.suspects = o.outside(o.got)
	o.past = len(o.suspects)
	return o
}

func TestOnlyValuesCount(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	otherNaN, negativeZero := math.Float32frombits(0xFFC00001), float32(math.Copysign(0, -1))
	if !outputOf("float3", []float32{nan, negativeZero, inf, 7}, []float32{otherNaN, 0, inf, 8}).isSame() {
		t.Error("a NaN's bits, the sign of 0 or padding differ")
	}
	o := outputOf("float", []float32{nan, 1, inf, 1, 1.000001, 1.001}, []float32{1, nan, 1, inf, 1, 1})
	if want := []int{0, 1, 2, 3, 5}; !slices.Equal(o.suspects, want) {
		t.Errorf("the suspects are %v, want %v", o.suspects, want)
	}
	if outputOf("ulong", []uint64{1<<63 + 1}, []uint64{1 << 63}).suspects == nil {
		t.Error("the last bit of a large integer does not count")
	}
}

func TestAProbeExcusesOnlyTheValuesThatItMoves(t *testing.T) {
	o := outputOf("float", []float32{1.01, 1.01, 1.01}, []float32{1, 1, 1})
	if o.excuse(job.Bytes([]float32{0.995, 1.0001, 1})); !slices.Equal(o.suspects, []int{1, 2}) {
		t.Errorf("the suspects are %v", o.suspects)
	}
	// One wild value does not hide among many noisy ones.
	want, got, probed := make([]float32, 100), slices.Repeat([]float32{1e-3}, 100), slices.Repeat([]float32{-1e-3}, 100)
	got[5] = 1
	o = outputOf("float", got, want)
	if o.excuse(job.Bytes(probed)); !slices.Equal(o.suspects, []int{5}) {
		t.Errorf("among noise, the suspects are %v", o.suspects)
	}
}

func TestRedefineLeavesOtherWordsAlone(t *testing.T) {
	macros := map[string]string{"sin": "(x) (2 * sin(x))"}
	got := redefine("#define F sin\nasin(sin(x)); // sin\n\"sin\"", macros)
	if !strings.HasSuffix(got, "\n#define F suite_sin\nasin(suite_sin(x)); // sin\n\"sin\"") || redefine("cos(x)", macros) != "" {
		t.Error(got)
	}
}
