package mrigridding

import (
	"image/png"
	"math"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "ef7d5b44aae74b86f5b12e063778ce24b871714ab83891e5ce778236e85c4b71")
}

func TestSizesAroundTiles(t *testing.T) {
	const sortTile, groupWidth = 128 * 15, 32
	suitetest.Passes(t, "--variant", "portable", "--param", suitetest.SizesAround(sortTile))
	for _, axis := range []string{"nx", "nz"} {
		sizes := strings.Replace(suitetest.SizesAround(groupWidth), "n=", axis+"=", 1)
		suitetest.Passes(t, "--variant", "all", "--skip", "*/portable/*", "--param", sizes)
	}
}

func TestWindowOfOneCell(t *testing.T) {
	suitetest.Passes(t, "--variant", "all", "--skip", "*/portable/*", "--param", "width=1")
}

func TestRadialFolder(t *testing.T) {
	suitetest.Passes(t, "--variant", "all", "--dataset", suitetest.RealDataset(t, "../made/mri-gridding/radial"))
}

func TestWindowHasParboilsWeights(t *testing.T) {
	want := []float64{1.265928e11, 1.248699e10, 9.915141e8, 5.767572e7, 2097454, 33102.39, 47.88934}
	for _, useTable := range []bool{false, true} {
		got, err := header{width: 5, oversampling: 5, useTable: useTable}.weights()
		if err != nil || len(got) != len(want) {
			t.Fatal(got, err)
		}
		for v := range want {
			if math.Abs(float64(got[v])/want[v]-1) > 1e-6 {
				t.Errorf("table %v: weight %d is %v, want %v", useTable, v, got[v], want[v])
			}
		}
	}
}

func TestTableKeepsParboilsSlope(t *testing.T) {
	direct, _ := header{width: 5.7, oversampling: 1.375}.weights()
	table, _ := header{width: 5.7, oversampling: 1.375, useTable: true}.weights()
	// True linear interpolation would be within 1e-6.
	if off := math.Abs(float64(table[1]/direct[1]) - 1); off < 1e-4 || off > 2e-2 {
		t.Errorf("the table's weight is off by %v", off)
	}
}

func TestBrokenKernelsAreWrong(t *testing.T) {
	for _, test := range []struct {
		variant string
		edit    suitetest.Edit
		message string
	}{
		{"portable", suitetest.Edit{File: "portable.cl", Old: "grid[cell] = sum;", New: "grid[cell] = cell == 7 ? (float2)(NAN, sum.y) : sum;"}, "grid: 1 of"},
		{"gpu", suitetest.Edit{File: "gpu.cl", Old: "= window[squared_distance];", New: "= window[squared_distance] * 1.001f;"}, "grid: "},
		{"cpu", suitetest.Edit{File: "sample.cl", Old: "sample[5] == 0 || ", New: ""}, "density: "},
	} {
		if got := suitetest.Wrong(t, test.edit, "--variant", test.variant); !strings.HasPrefix(got.Message, test.message) {
			t.Errorf("%s: the message is %q, want %q first", test.variant, got.Message, test.message)
		}
	}
}

func TestSaveDrawsTheCentralSlice(t *testing.T) {
	picture, err := png.Decode(strings.NewReader(suitetest.Saved(t, "slice.png")))
	if err != nil {
		t.Fatal(err)
	}
	if middle, _, _, _ := picture.At(3, 2).RGBA(); picture.Bounds().Dx() != 7 || middle == 0 {
		t.Errorf("the picture is %v, with a brightness of %d in the middle", picture.Bounds(), middle)
	}
}

// BenchmarkReference is the CPU's peer in scripts/peers. It has the default dataset's sizes.
func BenchmarkReference(b *testing.B) {
	h := generatedHeader()
	h.samples, h.grid, h.width, h.oversampling = 331989, [3]int{128, 128, 128}, 5, 5
	samples := make([]float32, fields*h.samples)
	generate(samples, h)
	weights, _ := h.weights()
	for b.Loop() {
		reference(samples, h, weights)
	}
}
