package plan

import (
	"maps"
	"os"
	"testing"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

func TestEveryIDOfACheckIsItsCase(t *testing.T) {
	library, err := manifest.Discover(os.DirFS("../../../../benchmarks"), nil)
	if err != nil {
		t.Fatal(err)
	}
	device := record.Device{Type: "gpu", MaxGroupSize: 1024, Extensions: []string{"cl_khr_fp64"}}
	cases, err := Selection{All: true, Variant: "all", PreferSmall: true, Breadth: Thorough}.Cases(library, device)
	if err != nil || len(cases) < 400 {
		t.Fatalf("%d cases (%v)", len(cases), err)
	}
	for _, c := range cases {
		again, err := Selection{Names: []string{c.ID}}.Cases(library, device)
		if err != nil || len(again) != 1 || again[0].ID != c.ID || !maps.Equal(again[0].Params, c.Params) {
			t.Errorf("%s gives %d cases (%v)", c.ID, len(again), err)
		}
	}
}
