package lbm

import (
	"slices"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

const boxText = "..#\nx..\n\n...\n.é.\n\n"

var box = problem{nx: 3, ny: 2, nz: 2}

func TestObstaclesAsPeopleSaveThem(t *testing.T) {
	want := []uint8{0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 1, 0}
	for how, text := range suitetest.Resaved(boxText) {
		if got, err := readObstacles(suitetest.File(t, "box.of", text), box); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", how, got, err)
		}
	}
}

func TestBadObstaclesAreRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"":                "ends after 0 rows",
		"...\n...\n...\n": "ends after 3 rows",
		"...\n....\n":     ":2: the row has 4 cells",
		boxText + "...":   "follows the end",
	} {
		_, err := readObstacles(suitetest.File(t, "box.of", text), box)
		suitetest.Mentions(t, err, "box.of", cause)
	}
}

func FuzzObstacles(f *testing.F) {
	f.Add(boxText)
	f.Add("\xff\xfe.\x00")
	f.Fuzz(func(t *testing.T, text string) {
		obstacles, err := readObstacles(suitetest.File(t, "box.of", text), box)
		if err != nil {
			suitetest.Mentions(t, err, "box.of")
		} else if len(obstacles) != box.cells() {
			t.Errorf("got %d cells", len(obstacles))
		}
	})
}
