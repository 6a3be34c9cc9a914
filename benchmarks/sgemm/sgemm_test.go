package sgemm

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/product"
	"clsuite/benchmarks/internal/suitetest"
	"clsuite/datasets"
	"clsuite/harness"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "590a1562790cbcc8521a4b9fc8d3adef5b51a2e7390513511f182c665ab43939")
}

// 2308 rows make several bands of tiles in each variant, and the last one overhangs.
func TestManyTiles(t *testing.T) {
	suitetest.Passes(t, "--variant", "all", "--skip", "*/gpu-thin/*", "--skip", "*/cpu/*", "--param", "m=2307,2308", "--param", "n=132", "--param", "k=96")
}

func TestParboilsSet(t *testing.T) {
	suitetest.Passes(t, "--variant", "all", "--skip", "*/?pu-*/*", "--dataset", suitetest.RealDataset(t, "sgemm/small"))
}

// A tolerance that suits a short sum would fail these right answers.
func TestToleranceGrowsWithTheSum(t *testing.T) {
	suitetest.Passes(t, "--variant", "portable", "--param", "m=3", "--param", "n=2", "--param", "k=1,300000")
}

func TestBadSettingsAreRefused(t *testing.T) {
	suitetest.Refused(t, []string{"parameter k is 16777217"}, "--param", "k=16777217")
	suitetest.Refused(t, []string{"ITEM_ROWS is 6"}, "--define", "ITEM_ROWS=6")
	suitetest.Refused(t, []string{"ALGORITHM is 3"}, "--variant", "cpu", "--define", "ALGORITHM=3")
	suitetest.Refused(t, []string{"BAND is -1"}, "--variant", "cpu", "--define", "BAND=-1")
}

// folder returns a dataset with A of 2 × 3 and B of 3 × 2, worked by hand, with some files replaced.
func folder(t *testing.T, replaced map[string]string) string {
	files := map[string]string{
		"input/DESCRIPTION":  "Inputs: a.txt absent.txt bt.txt\n",
		"input/a.txt":        "2 3 1 4 2 5 3 6\n",
		"input/bt.txt":       "2 3 7 8 9 10 11 0.5\n",
		"output/matrix3.txt": "2 2 58 139 29.5 85\n",
	}
	maps.Copy(files, replaced)
	return suitetest.Folder(t, files)
}

func TestSavedOutputIsInParboilsFormat(t *testing.T) {
	if got, want := suitetest.Saved(t, "matrix3.txt", "--dataset", folder(t, nil)), "2 2 58 139 29.5 85\n"; got != want {
		t.Errorf("saved %q, want %q", got, want)
	}
}

func TestFileFromAnEditorIsTheSameInput(t *testing.T) {
	clean := suitetest.Passes(t, "--dataset", folder(t, nil))[0]
	edited := folder(t, map[string]string{"input/a.txt": "\ufeff2\t3\r\n\r\n1 4\r\n2 5\r\n3 0.6E1"})
	suitetest.Pinned(t, clean.InputSHA256, "--dataset", edited)
}

func TestStoredOutputIsChecked(t *testing.T) {
	outcome := suitetest.Run(t, "--dataset", folder(t, map[string]string{"output/matrix3.txt": "2 2 58 139 29.5 85.01\n"}))
	if got := outcome.Cases[0]; got.Status != "wrong" || !strings.Contains(got.Message, "the dataset's output") {
		t.Errorf("%s: %s", got.Status, got.Message)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for _, test := range []struct{ file, text, cause string }{
		{"input/a.txt", "2 3 1.0 4.0 2.0 5.0 3.0", "ends before"},
		{"input/a.txt", "2 3 1 4 2 5 3 6 7", "follows the end"},
		{"input/a.txt", "9000000 9000000 1", "cannot hold"},
		{"input/a.txt", "0 3", "rows is 0"},
		{"input/a.txt", "1 1 1e39", "too large"},
		{"input/a.txt", "1 1 0,5", "comma"},
		{"input/bt.txt", "3 2 7 9 11 8 10 0.5", "has 2 columns"},
		{"output/matrix3.txt", "1 4 58 139 29.5 85", "the product is 2 × 2"},
	} {
		dataset := folder(t, map[string]string{test.file: test.text})
		suitetest.Refused(t, []string{filepath.Base(test.file), test.cause}, "--dataset", dataset)
	}
	dataset := folder(t, map[string]string{"input/DESCRIPTION": "Inputs: a.txt bt.txt"})
	suitetest.Refused(t, []string{"needs 3 inputs"}, "--dataset", dataset)
}

func TestEachPath(t *testing.T) {
	suitetest.Paths(t, map[string]suitetest.Path{
		"thin": {
			Params: "m=5 n=301 k=83", Defines: "THIN_COLUMNS=5 SPLITS=1",
			Mistake: suitetest.Edit{File: "thin.cl", Old: "first + k * SLICES < end ?", New: "first + k * SLICES < end - 1 ?"},
		},
		"thin, in parts": {
			Params: "m=5 n=7 k=100003", Defines: "THIN_COLUMNS=5",
			Mistake: suitetest.Edit{File: "thin.cl", Old: "c += (Index)part * rows * columns;", New: ""},
		},
		"in parts": {
			Params: "m=17 n=12 k=515", Defines: "THIN_LANES=0 SPLITS=16",
			Mistake: suitetest.Edit{File: "add_parts.cl", Old: "ADD_SLICES < SPLITS ?", New: "ADD_SLICES < SPLITS - 1 ?"},
		},
		"ragged": {
			Params: "m=67 n=69 k=19", Defines: "A_UNALIGNED=true B_UNALIGNED=true RAGGED_DEPTH=true",
			Mistake: suitetest.Edit{File: "../blocks/product_slabs.cl", Old: "line >= depth", New: "line > depth"},
		},
	})
}

func TestFitsATinyDevice(t *testing.T) {
	suitetest.FitsTinyDevice(t, []string{"1", "128"}, "--variant", "gpu", "--param", "m=261", "--param", "n=3,37", "--param", "k=515")
	suitetest.FitsTinyDevice(t, []string{"1"}, "--variant", "cpu-packed")
}

// Tiles that are given keep the single launch over the whole depth.
func TestGivenDefinesAreKept(t *testing.T) {
	got := suitetest.Passes(t, "--variant", "gpu", "--define", "ITEM_COLUMNS=4", "--param", "m=261", "--param", "n=3", "--param", "k=515")[0].Defines
	if got["ITEM_COLUMNS"] != 4.0 || got["WGS"] != 128.0 || got["SPLITS"] != 1.0 || got["THIN_LANES"] != 0.0 {
		t.Errorf("the defines are %v", got)
	}
}

func TestPlansOnALargeDevice(t *testing.T) {
	const units, slab = 132, 16
	for _, p := range []problem{{m: 4096, n: 4096, k: 4096}, {m: 1024, n: 1056, k: 992}} {
		if tile, splits := p.planTiles(units, slab); tile != product.Largest() || splits != 1 {
			t.Errorf("%d × %d × %d gets %v in %d parts", p.m, p.n, p.k, tile, splits)
		}
	}
	// A long sum occupies most of the device, whatever the size of C.
	for seed := range datasets.Seed(200) {
		p := problem{m: 1 + seed.Below(0, 1<<(1+seed%12)), n: 1 + seed.Below(1, 200), k: 1 << 20}
		tile, splits := p.planTiles(units, slab)
		groups := harness.CeilDiv(p.m, tile.Rows()) * harness.CeilDiv(p.n, tile.Columns()) * splits
		if thin := p.planThin(units); min(p.m, p.n) <= thinnest {
			groups = harness.CeilDiv(max(p.m, p.n), product.Run*thin.lanes) * thin.splits
		}
		if 2*groups < units {
			t.Errorf("%d × %d × %d gets %d work-groups", p.m, p.n, p.k, groups)
		}
	}
}
