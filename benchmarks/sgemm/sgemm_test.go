package sgemm

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "590a1562790cbcc8521a4b9fc8d3adef5b51a2e7390513511f182c665ab43939")
}

// 2308 rows make several bands of tiles in each variant, and the last one overhangs.
func TestManyTiles(t *testing.T) {
	suitetest.Passes(t, "--variant", "all", "--skip", "*/gpu-*/*", "--skip", "*/cpu/*", "--param", "m=2307,2308", "--param", "n=132", "--param", "k=96")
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

// Each mistake leaves out about a hundredth of the terms, or fewer.
func TestEachPath(t *testing.T) {
	suitetest.Paths(t, map[string]suitetest.Path{
		"shallow": {
			Params: "m=301 n=299 k=3", Defines: "SHALLOW_DEPTH=3",
			Mistake: suitetest.Edit{File: "shallow.cl", Old: "< left ?", New: "< left && (id + step) % 100 ?"},
		},
		"sliced, in parts": {
			Params: "m=75 n=94 k=3141", Defines: "SPREADS_COPIES=true",
			Mistake: suitetest.Edit{File: "sliced.cl", Old: "first + part < splits &&", New: "first + part < splits - (i * WGS + id == 7) &&"},
		},
		"thin": {
			Params: "m=5 n=301 k=83", Defines: "TALL_ALIGNED=false SPLITS=1",
			Mistake: suitetest.Edit{File: "thin.cl", Old: "first + k * SLICES < valid ?", New: "first + k * SLICES < valid - 1 ?"},
		},
		"thin, in parts": {
			Params: "m=5 n=8 k=100003", Defines: "TALL_ALIGNED=true",
			Mistake: suitetest.Edit{File: "thin.cl", Old: "last && part < SPLITS;", New: "last && part < SPLITS - 1;"},
		},
		"tiles, packed and in parts": {
			Params: "m=63 n=61 k=30003", Given: "MOST_SLICES=0 ALIGN=4", Defines: "THIN_LANES=0 C_UNALIGNED=true",
			Mistake: suitetest.Edit{File: "add_parts.cl", Old: "ADD_SLICES < SPLITS ?", New: "ADD_SLICES < SPLITS - 1 ?"},
		},
		"tiles, ragged and of few slabs": {
			Params: "m=1067 n=1069 k=19", Given: "MOST_SLICES=0",
			Defines: "A_UNALIGNED=true B_UNALIGNED=true RAGGED_DEPTH=true FEW_SLABS=3",
			Mistake: suitetest.Edit{
				File: "../blocks/product_slabs.cl", Old: "line >= depth",
				New: "line + (get_group_id(1) % 5 == 1) >= depth",
			},
		},
	})
}

func TestFitsATinyDevice(t *testing.T) {
	suitetest.FitsTinyDevice(t, []string{"1", "128"}, "--variant", "gpu", "--param", "m=261", "--param", "n=3,37", "--param", "k=2,515")
	suitetest.FitsTinyDevice(t, []string{"1"}, "--variant", "cpu-packed")
}

// Tiles that are given keep the single launch over the whole depth.
func TestGivenDefinesAreKept(t *testing.T) {
	got := suitetest.Passes(t, "--variant", "gpu", "--define", "ITEM_COLUMNS=4", "--param", "m=261", "--param", "n=3", "--param", "k=515")[0].Defines
	if got["ITEM_COLUMNS"] != 4.0 || got["WGS"] != 128.0 || got["SPLITS"] != 1.0 || got["THIN_LANES"] != 0.0 {
		t.Errorf("the defines are %v", got)
	}
}

func TestThePlanMakesRoomForWhatIsSet(t *testing.T) {
	shape := []string{"--variant", "gpu", "--param", "m=951", "--param", "n=3", "--param", "k=4"}
	if got := suitetest.Passes(t, append(shape, "--define", "THIN_LANES=512")...)[0].Defines; got["WGS"].(float64) < 512 {
		t.Errorf("with 512 lanes, the defines are %v", got)
	}
	if got := suitetest.Passes(t, append(shape, "--define", "SPLITS=2")...)[0].Defines; got["SHALLOW_COLUMNS"] != 0.0 {
		t.Errorf("with a split sum, the defines are %v", got)
	}
}
