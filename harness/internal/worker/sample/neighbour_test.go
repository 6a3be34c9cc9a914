package sample

import "testing"

func TestALongSpinShowsANeighboursTimeSlices(t *testing.T) {
	const slice = 2e6
	for name, test := range map[string]struct {
		// lost is what the nth spin waits for others, if it needs this long itself.
		lost func(n int, ns int64) int64
		want bool
	}{
		"alone":               {func(int, int64) int64 { return 0 }, false},
		"a busy neighbour":    {func(_ int, ns int64) int64 { return ns / slice * slice }, true},
		"a short spin is hit": {func(n int, ns int64) int64 { return (ns/slice + int64(max(0, 1-n))) * slice }, true},
		"a display's frames":  {func(_ int, ns int64) int64 { return ns / 10 }, false},
		"one hiccup":          {func(n int, _ int64) int64 { return map[int]int64{3: 10 * slice}[n] }, false},
		"no timer":            {func(_ int, ns int64) int64 { return -ns }, false},
	} {
		spins := -1
		got, err := timeSliced(func(turns uint32) (int64, error) {
			spins++
			return 6*int64(turns) + test.lost(spins, 6*int64(turns)), nil
		})
		if got != test.want || err != nil {
			t.Errorf("%s: sliced is %v, with error %v", name, got, err)
		}
	}
}
