package datasets

import (
	"math"
	"runtime"
	"slices"
	"testing"
)

// Every generated dataset depends on these values, so old results stay comparable only while they hold.
func TestSeedIsPinned(t *testing.T) {
	for _, c := range []struct {
		seed          Seed
		i             int
		bits          uint64
		below         int
		between, bell float64
	}{
		{0, 0, 0x48218226ff3cd4bf, 281, 1.9850336031471283, 1.070813618973993},
		{0, 1, 0xa706dd2f4d197e6f, 652, 4.728118799167838, 0.5395562254752213},
		{1, 0, 0xdce423fc82c0d5b8, 862, 6.285135501571834, 0.6045461230232776},
		{42, 1000003, 0xf8a20b4d864ba03f, 971, 7.087047221716953, 0.28741973803786586},
		{math.MaxUint64, 2147483647, 0x29a0c766c836ce02, 162, 1.1033106071379584, 0.9150915871101671},
	} {
		got := c
		got.bits, got.below = c.seed.Bits(c.i), c.seed.Below(c.i, 1000)
		got.between, got.bell = c.seed.Between(c.i, -0.1, 7.3), c.seed.Bell(c.i)
		if got != c {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestDirectionIsPinned(t *testing.T) {
	if got, want := Seed(42).Direction(7), ([3]float64{0.1946803807143398, 0.6890496882151805, 0.6980759819213681}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDistributions(t *testing.T) {
	const n, seed = 100_000, Seed(3)
	for name, c := range map[string]struct {
		value                     func(i int) float64
		low, high, mean, variance float64
	}{
		"Below":   {func(i int) float64 { return float64(seed.Below(i, 4)) }, 0, 3, 1.5, 1.25},
		"Between": {func(i int) float64 { return seed.Between(i, -1, 2) }, -1, 2, 0.5, 0.75},
		"Bell":    {seed.Bell, -math.Sqrt(12), math.Sqrt(12), 0, 1},
	} {
		values := make([]float64, n)
		Fill(values, c.value)
		var mean, variance float64
		for _, v := range values {
			mean += v / n
			variance += (v - c.mean) * (v - c.mean) / n
		}
		// Both estimates have a standard error below 0.005.
		if math.Abs(mean-c.mean) > 0.02 || math.Abs(variance-c.variance) > 0.02 {
			t.Errorf("%s has mean %g and variance %g, want %g and %g", name, mean, variance, c.mean, c.variance)
		}
		if low, high := slices.Min(values), slices.Max(values); low < c.low || high > c.high {
			t.Errorf("%s spans %g to %g", name, low, high)
		}
	}
}

func TestParallelVisitsEachIndexOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	for _, n := range []int{0, 1, 6, 7, 8, 1000} {
		visits := make([]int, n)
		Parallel(n, func(start, end int) {
			for i := start; i < end; i++ {
				visits[i]++
			}
		})
		if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("of %d: %v", n, visits)
		}
	}
}
