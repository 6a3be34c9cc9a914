package reduce

import (
	"slices"
	"strings"
	"testing"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/internal/format/element"
	"clsuite/internal/format/texture"
)

func bufferOf(t *testing.T, typeName string, bytes []byte) specimen.Buffer {
	of, err := element.Named(typeName)
	if err != nil {
		t.Fatal(err)
	}
	return specimen.Buffer{Name: "y", Element: of, Bytes: bytes, Written: true}
}

func TestTheLaunchShrinksToTheGroupThatFails(t *testing.T) {
	whole := specimen.Specimen{Launch: specimen.Launch{Global: []int{1 << 20, 64}, Local: []int{16, 4}}}
	tried := 0
	got := fewestGroups(whole, func(s specimen.Specimen) bool {
		tried++
		for axis, id := range []int{700_001, 9} {
			if first := append(s.Offset, 0, 0)[axis]; id < first || id >= first+s.Global[axis] {
				return false
			}
		}
		return true
	})
	if !slices.Equal(got.Global, whole.Local) || !slices.Equal(got.Offset, []int{700_000, 8}) || tried > 200 {
		t.Errorf("%v from %v, after %d candidates", got.Global, got.Offset, tried)
	}
	if whole.Global[0] != 1<<20 || whole.Offset != nil {
		t.Error("the original has changed")
	}
}

func TestOnlyNeededOptionsStay(t *testing.T) {
	got := fewestOptions(specimen.Specimen{Options: "-w -D A=1 -cl-mad-enable -DB -DC"}, func(s specimen.Specimen) bool {
		return strings.Contains(s.Options, "A=1") && strings.Contains(s.Options, "-DC")
	})
	if got.Options != "-D A=1 -DC" {
		t.Errorf("got %q", got.Options)
	}
}

func TestAnImageIsCroppedWithItsTolerances(t *testing.T) {
	b := bufferOf(t, "uchar", []byte{1, 2, 3, 4, 5, 6, 7, 8, 9})
	b.Image, b.Tolerance = &texture.Image{Width: 3, Height: 3}, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}
	got := shortestBuffers(specimen.Specimen{Buffers: []specimen.Buffer{b}}, func(s specimen.Specimen) bool {
		return slices.Contains(s.Buffers[0].Bytes, 5)
	}).Buffers[0]
	if got.Image.Width != 2 || got.Image.Height != 2 || b.Image.Width != 3 ||
		!slices.Equal(got.Bytes, []byte{1, 2, 4, 5}) || !slices.Equal(got.Tolerance, []float64{1, 2, 4, 5}) {
		t.Errorf("got %v: %v ± %v", got.Image, got.Bytes, got.Tolerance)
	}
}
