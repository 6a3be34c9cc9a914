package verify

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"clsuite/datasets"
)

func anything(got []float32) Result { return Result{Elements: len(got)} }

func serial(terms []float64) (sum float32) {
	for _, term := range terms {
		sum += float32(term)
	}
	return sum
}

func fused(terms []float64) (sum float32) {
	for _, term := range terms {
		sum = float32(float64(sum) + term)
	}
	return sum
}

func pairwise(terms []float64) float32 {
	if len(terms) < 2 {
		return serial(terms)
	}
	return pairwise(terms[:len(terms)/2]) + pairwise(terms[len(terms)/2:])
}

func inLanes(terms []float64) (sum float32) {
	var lanes [4]float32
	for j, term := range terms {
		lanes[j%len(lanes)] += float32(term)
	}
	return lanes[0] + lanes[1] + lanes[2] + lanes[3]
}

// descending keeps the partial sums as large as they can be.
func descending(terms []float64) float32 {
	return serial(slices.SortedFunc(slices.Values(terms), func(a, b float64) int { return cmp.Compare(b, a) }))
}

// sums returns n sums of k terms each, and their check.
func sums(n, k int, term func(i, j int) float64) ([][]float64, func([]float32) Result) {
	terms := make([][]float64, n)
	for i := range terms {
		terms[i] = make([]float64, k)
		for j := range k {
			terms[i][j] = term(i, j)
		}
	}
	return terms, WithRMS(anything, func(i int) (float64, float64) { return Sum32(terms[i]) })
}

func added(terms [][]float64, add func([]float64) float32) []float32 {
	got := make([]float32, len(terms))
	datasets.Fill(got, func(i int) float32 { return add(terms[i]) })
	return got
}

func TestRightSumsPassInAnyOrder(t *testing.T) {
	orders := map[string]func([]float64) float32{"serial": serial, "fused": fused, "pairwise": pairwise, "lanes": inLanes, "descending": descending}
	shapes := [][2]int{{1, 1}, {1, 2}, {2, 7}, {1, 1000}, {3, 5000}, {300, 1}, {300, 3}, {200, 30}, {60, 1000}, {1, 100_000}}
	for index, shape := range shapes {
		seed := datasets.Seed(index)
		draw := func(i, j int) float64 { return seed.Between(i<<32+j, 0, 1) }
		for data, term := range map[string]func(i, j int) float64{
			"signed":            func(i, j int) float64 { return 2*draw(i, j) - 1 },
			"positive":          func(i, j int) float64 { return draw(i, j) * draw(i, j+1<<31) },
			"constant":          func(_, _ int) float64 { return draw(0, 0) },
			"constant rows":     func(i, _ int) float64 { return draw(i, 0) },
			"three values":      func(i, j int) float64 { return draw(i, j%3) - 0.3 },
			"nearly constant":   func(i, j int) float64 { return draw(i, 0) + 1e-5*draw(i, j) },
			"equal rows":        func(_, j int) float64 { return draw(0, j) },
			"one large term":    func(i, j int) float64 { return draw(i, j) * []float64{1, 1e-7}[min(j, 1)] },
			"many scales":       func(i, j int) float64 { return math.Exp2(-40 * draw(i, j)) },
			"tenths over whole": func(i, j int) float64 { return math.Floor(30*draw(i, j)) + 0.1 },
			"subnormal":         func(i, j int) float64 { return 1e-42 * draw(i, j) },
			"zero":              func(_, _ int) float64 { return 0 },
		} {
			terms, check := sums(shape[0], shape[1], term)
			for order, add := range orders {
				if r := check(added(terms, add)); r.Mismatches > 0 || r.RMSShare > 0.8 {
					t.Errorf("%d sums of %d terms, %s, %s: %.2f of the bound", shape[0], shape[1], data, order, r.RMSShare)
				}
			}
		}
	}
}

func TestSumsOfShortTermsFail(t *testing.T) {
	for _, low := range []float64{-1, 0} {
		terms, check := sums(200, 2000, func(i, j int) float64 { return datasets.Seed(1).Between(i<<32+j, low, 1) })
		r := check(added(terms, func(terms []float64) (sum float32) {
			for _, term := range terms {
				sum += math.Float32frombits((math.Float32bits(float32(term)) + 0x1000) &^ 0x1fff)
			}
			return sum
		}))
		if r.Mismatches == 0 || r.RMSShare <= 1 || r.Elements != 200 || !strings.Contains(r.String(), "root mean square") {
			t.Errorf("terms of 10 bits, from %v to 1: %+v", low, r)
		}
	}
}

func TestRMSIsRepeatableOnGarbage(t *testing.T) {
	const n = 5000
	var calls atomic.Int32
	check := WithRMS(anything, func(int) (float64, float64) {
		calls.Add(1)
		return 1, 1e-7
	})
	for _, value := range []float32{0, 1, float32(math.NaN()), float32(math.Inf(-1)), math.MaxFloat32, 1} {
		r := check(slices.Repeat([]float32{value}, n))
		if (r.Mismatches == 0) != (value == 1) || finite(r.RMSShare) != r.RMSShare {
			t.Errorf("an output of %v: %+v", value, r)
		}
	}
	if calls.Load() != rmsSample {
		t.Errorf("the reference was called %d times, want %d", calls.Load(), rmsSample)
	}
}

func TestWithinGivesTheShareOfItsBound(t *testing.T) {
	r := Within([]float64{1, 1.25, 2}, func(i int) (float64, float64) { return 1, []float64{0, 0.5, 8}[i] })
	if r = (Result{}).Append(r); r.MaxShare != 0.5 {
		t.Errorf("the share is %v, want 0.5", r.MaxShare)
	}
}
