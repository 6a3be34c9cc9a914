package attention

import (
	"testing"

	"clsuite/harness"
)

var hopper = harness.Device{ComputeUnits: 132, MaxGroupSize: 1024, LocalMemory: 48 << 10, NvidiaSM: 90}

func TestPlansFillTheDeviceAndNeedNoMissingFence(t *testing.T) {
	for _, s := range []shape{{1, 32, 8, 32768, 128}, {16, 32, 8, 8192, 128}, {1, 4, 1, 1 << 17, 128}, {3, 64, 2, 50000, 80}} {
		for _, groups := range [][]workGroup{s.stagings(hopper, 0), s.plainGroups(hopper, 32, 0, false)} {
			got := s.fastest(groups, false)
			if count := s.sets(got.heads()) * got.splits; 2*count < hopper.ComputeUnits || got.launches != 2 {
				t.Errorf("%+v gets %d work-groups and %d launches", s, count, got.launches)
			}
		}
	}
}

func TestALongCacheIsReadOnceForManyHeads(t *testing.T) {
	s := shape{16, 64, 1, 65536, 128}
	if got := s.fastest(s.stagings(hopper, 0), true); got.heads() != s.heads {
		t.Errorf("a work-group takes %d heads", got.heads())
	}
}

// Only Hopper grants more local memory than it reports.
func TestEveryHeadFitsTheMatrixUnitsOfAmpere(t *testing.T) {
	ampere := hopper
	ampere.NvidiaSM = 80
	for size := 1; size <= 256; size++ {
		if len(shape{1, 64, 1, 1000, size}.stagings(ampere, 0)) == 0 {
			t.Errorf("heads of %d have no work-group", size)
		}
	}
}

func TestSplitsGiveEveryCoreTheSameWork(t *testing.T) {
	for _, c := range []struct{ caches, context, cores, want int }{
		{8, 8192, 2, 1}, {3, 8192, 2, 2}, {8, 32768, 96, 12}, {101, 8192, 2, 1}, {1, 300, 2, 1},
	} {
		if got := (shape{c.caches, 1, 1, c.context, 128}).evenSplits(c.cores); got != c.want {
			t.Errorf("%+v gets %d splits", c, got)
		}
	}
}
