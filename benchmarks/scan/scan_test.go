package scan

import (
	"math"
	"slices"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "5070903ce342c9266e3cdf027d702f5797ad2704a9a822ee8ae0da4dc3b24987")
}

func TestReferenceIsExclusiveAndWraps(t *testing.T) {
	sums := []uint32{3, math.MaxUint32, 0, 5}
	if total := exclusiveSums(sums, 1); total != 8 || !slices.Equal(sums, []uint32{1, 4, 3, 3}) {
		t.Errorf("got %v and the total %d", sums, total)
	}
}

// The boundaries are those of the manifest's defines, at a work-group limit of 64.
func TestSizesAroundEveryBoundary(t *testing.T) {
	for variant, boundaries := range map[string][]int{
		"portable": {64, 960, 960 * 64},     // a row, a tile, a round of totals
		"gpu":      {1024, 2048, 2048 * 33}, // a sub-group's rows, a tile, a window of states
		"cpu":      {65536},                 // a tile
	} {
		suitetest.Command(t, []string{"POCL_MAX_WORK_GROUP_SIZE=64"}, "run",
			"--rounds", "1", "--cache", "warm", "--define", "ROWS=8", "--variant", variant, "--param", suitetest.SizesAround(boundaries...)).AllPass(t)
	}
}

func TestLookBackSurvivesTheWorstSchedule(t *testing.T) {
	skipsOne := suitetest.Edit{File: "states.cl", Old: "i = 0; i < TILE;", New: "i = 1; i < TILE;"}
	suitetest.SurvivesWorstSchedule(t, skipsOne, "--param", "n=80021")
}

func TestOneDroppedCarryIsWrong(t *testing.T) {
	got := suitetest.Wrong(t, suitetest.Edit{
		File: "portable.cl",
		Old:  "carry = group_sum(carry, scratch);",
		New:  "carry = group_sum(get_group_id(0) == 2 ? 0 : carry, scratch);",
	}, "--variant", "portable")
	if !strings.Contains(got.Message, "[7680]") {
		t.Errorf("the message does not name the third tile's first element: %s", got.Message)
	}
}

func TestBadSizeIsRefused(t *testing.T) {
	suitetest.Refused(t, []string{"parameter n is 0"}, "--param", "n=0")
}

func TestFitsATinyDevice(t *testing.T) {
	suitetest.FitsTinyDevice(t, []string{"12"}, "--variant", "gpu")
}

func TestPortableFitsATinyDevice(t *testing.T) {
	suitetest.FitsTinyDevice(t, []string{"2"}, "--variant", "portable")
}

func TestBadSubgroupSizeIsRefused(t *testing.T) {
	suitetest.Refused(t, []string{"SUBGROUP_SIZE is 24"}, "--variant", "gpu", "--define", "SUBGROUP_SIZE=24")
}

func TestEachPath(t *testing.T) {
	suitetest.Paths(t, map[string]suitetest.Path{
		"states that are left empty": {
			Params: "n=20011", Defines: "LEAVES_EMPTY=true ROWS=1",
			Mistake: suitetest.Edit{File: "gpu.cl", Old: "i < used;", New: "i + 1 < used;"},
		},
		"tickets that are left zero": {
			Params: "n=20011", Defines: "LEAVES_EMPTY=true",
			Mistake: suitetest.Edit{File: "../blocks/last_group.cl", Old: "*tickets = 0;", New: ""},
		},
	})
}

func TestManyTilesAreClearedByALaunch(t *testing.T) {
	got := suitetest.Passes(t, "--variant", "gpu-cleared")[0]
	if len(got.Stages) != 2 || got.Stages[0].Name != "clear_states" {
		t.Errorf("the stages are %v", got.Stages)
	}
}
