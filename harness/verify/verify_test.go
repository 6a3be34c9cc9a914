package verify

import (
	"math"
	"testing"

	"clsuite/datasets"

	"github.com/x448/float16"
)

func TestExactOnSpecialValues(t *testing.T) {
	nan, minusZero := math.NaN(), math.Copysign(0, -1)
	for _, test := range []struct {
		got, want float64
		right     bool
	}{{nan, 1, false}, {1, nan, false}, {nan, nan, true}, {0, minusZero, false}, {minusZero, minusZero, true}} {
		if r := Exact([]float64{test.got}, []float64{test.want}); (r.Mismatches == 0) != test.right {
			t.Errorf("%+v: %v", test, r)
		}
	}
	if Exact([]uint64{1 << 63}, []uint64{1<<63 + 1}).Mismatches != 1 {
		t.Error("integers that round to one float64 pass as equal")
	}
	if Exact([]int32{1}, []int32{1, 2}).Mismatches == 0 {
		t.Error("a short output passes")
	}
}

func TestWithinOnSpecialValues(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, test := range []struct {
		got, want, allowed float64
		right              bool
	}{
		{1.5, 1, 0.5, true}, {1.5, 1, 0.49, false}, {nan, 1, inf, false}, {inf, 1, inf, false},
		{2, 1, nan, false}, {inf, inf, 0, true}, {-inf, inf, inf, false}, {nan, nan, 0, true},
	} {
		r := Within([]float64{test.got}, func(int) (float64, float64) { return test.want, test.allowed })
		if (r.Mismatches == 0) != test.right || math.IsNaN(r.MaxError) || math.IsInf(r.MaxError, 0) {
			t.Errorf("%+v: %+v", test, r)
		}
	}
}

func TestHalvesAreComparedByValue(t *testing.T) {
	halves := func(value float32) []float16.Float16 { return []float16.Float16{float16.Fromfloat32(value)} }
	want := func(int) (float64, float64) { return 1, 0.5 }
	if r := WithinAndStored(halves(1.5), halves(0.75), want); r.Mismatches != 0 || r.MaxError != 0.5 {
		t.Errorf("got %+v, want an error of 0.5 that passes", r)
	}
	if r := Within(halves(2), want); r.Mismatches != 1 {
		t.Errorf("got %+v, want a mismatch", r)
	}
}

func TestBlocksGiveTheSameResultAsTheWhole(t *testing.T) {
	for seed := range datasets.Seed(200) {
		got := make([]int32, seed%20)
		datasets.Fill(got, func(i int) int32 { return int32(seed.Below(i, 3)) })
		cut := seed.Below(len(got), len(got)+1)
		zero := func(int) int32 { return 0 }
		whole, joined := ExactFunc(got, zero), ExactFunc(got[:cut], zero).Append(ExactFunc(got[cut:], zero))
		wrong := 0
		for _, value := range got {
			wrong += int(min(value, 1))
		}
		if whole.Mismatches != wrong || joined.Mismatches != wrong || joined.Elements != len(got) ||
			joined.MaxError != whole.MaxError || joined.String() != whole.String() {
			t.Fatalf("whole %+v, joined %+v", whole, joined)
		}
	}
}

func TestAndNamesTheSecondReference(t *testing.T) {
	got := []uint8{1, 2}
	r := Exact(got, got).And("the file", Exact(got, []uint8{1, 3}))
	if want := "[1] got 2, want 3 (by the file)"; r.String() != want || r.Elements != 2 || r.Mismatches != 1 {
		t.Errorf("got %+v, want %q", r, want)
	}
}

func TestStoredOutputMayBeTwiceAsFar(t *testing.T) {
	for _, test := range []struct {
		got    float32
		stored []float32
		right  bool
	}{{11, nil, true}, {12, nil, false}, {11, []float32{9}, true}, {11, []float32{8.5}, false}, {12, []float32{12}, false}} {
		r := WithinAndStored([]float32{test.got}, test.stored, func(int) (float64, float64) { return 10, 1 })
		if (r.Mismatches == 0) != test.right {
			t.Errorf("%+v: %v", test, r)
		}
	}
}
