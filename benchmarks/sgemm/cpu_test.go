package sgemm

import (
	"testing"

	"clsuite/benchmarks/internal/suitetest"
	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/cores"
)

// Each mistake leaves out about a hundredth of the terms, or fewer.
func TestEachPathOnACPU(t *testing.T) {
	lastStep := suitetest.Edit{
		File: "cpu_in_place.cl", Old: "- steps.begin);", New: "- steps.begin - (steps.end == k));",
	}
	suitetest.CPUPaths(t, map[string]suitetest.Path{
		"packed": {
			Params: "m=301 n=299 k=401", Defines: "ALGORITHM=2 SPLITS=1",
			Mistake: shortPackedBlocks,
		},
		"in place": {
			Params: "m=2001 n=3 k=83", Defines: "ALGORITHM=1 TRANSPOSED=false",
			Mistake: lastStep,
		},
		"transposed": {
			Params: "m=3 n=2001 k=83", Defines: "ALGORITHM=1 TRANSPOSED=true",
			Mistake: lastStep,
		},
		"in parts": {
			Params: "m=17 n=5 k=100003", Defines: "SPLITS=4",
			Mistake: suitetest.Edit{File: "cpu_in_place.cl", Old: "share_of(2, k, 1)", New: "share_of(2, k - 1, 1)"},
		},
	})
}

// With narrow vectors the blocks are small, so these shapes have several in each direction.
func TestOtherCPUs(t *testing.T) {
	shapes := []string{"--variant", "cpu", "--param", "m=7,1031", "--param", "n=2063", "--param", "k=19,403"}
	suitetest.Command(t, suitetest.CPU(t, 1, 4), "run", shapes...).AllPass(t)
	suitetest.Command(t, suitetest.CPU(t, 13, 8), "run", shapes...).AllPass(t)
}

// The last block of columns is narrower than a tile here, which then reaches into finished sums.
func TestNarrowLastBlock(t *testing.T) {
	suitetest.Command(t, suitetest.CPU(t, 1, 16), "run", "--variant", "cpu-packed", "--define", "ITEM_COLUMNS=32", "--define", "DEPTH=1",
		"--param", "m=16", "--param", "n=133121", "--param", "k=4").AllPass(t)
}

// A tuned file may hold such values for every shape.
func TestGivenTileShrinksToTheMatrix(t *testing.T) {
	cases := suitetest.Passes(t, "--variant", "cpu-packed", "--define", "ITEM_ROWS=48", "--define", "ITEM_COLUMNS=12", "--define", "BAND=1",
		"--param", "m=5,101")
	for i, want := range []float64{4, 48} {
		defines := cases[i].Defines
		if rows := defines["LANES"].(float64) * defines["TILE_VECTORS"].(float64); rows != want || defines["TILE_COLUMNS"] != 12.0 {
			t.Errorf("%s has the defines %v", cases[i].ID, defines)
		}
	}
}

// The kernels move the last tile of a share back, and it must not reach into the share before.
func TestEveryShareHoldsATile(t *testing.T) {
	for seed := range datasets.Seed(300) {
		size := func(i int) int { return 1 + seed.Below(i, 1<<seed.Below(i+1, 13)) }
		p, units := problem{m: size(0), n: size(2), k: size(4)}, 1+seed.Below(6, 20)
		plan := p.planCPU(cores.Of[float32](harness.Device{VectorWidth: seed.Below(7, 33)}), units, cpuDefines{})
		for _, cut := range []struct{ extent, tile, parts int }{
			{plan.whole.rows, plan.tile.Rows(), plan.parts.rows},
			{plan.whole.columns, plan.tile.Columns, plan.parts.columns},
			{plan.whole.depth, 1, plan.parts.depth},
		} {
			tiles := harness.CeilDiv(cut.extent, cut.tile)
			last := cut.extent - tiles*(cut.parts-1)/cut.parts*cut.tile
			if tiles < cut.parts || last < cut.tile || plan.groups() > units {
				t.Fatalf("%d × %d × %d on %d cores gets %+v", p.m, p.n, p.k, units, plan)
			}
		}
	}
}

func TestLargeProductsUseEveryCore(t *testing.T) {
	core := cores.Of[float32](harness.Device{VectorWidth: 16})
	for _, p := range []problem{{m: 768, n: 768, k: 768}, {m: 4096, n: 1, k: 4096}, {m: 64, n: 64, k: 65536}} {
		if plan := p.planCPU(core, 16, cpuDefines{}); plan.groups() != 16 {
			t.Errorf("%d × %d × %d is cut into %v", p.m, p.n, p.k, plan.parts)
		}
	}
}

// Tiles are moved back at every edge, and none may reach past a buffer or into another core's share.
func TestCPUUnderOclgrind(t *testing.T) {
	for _, variant := range []string{"cpu", "cpu-packed"} {
		suitetest.Command(t, nil, "check", "--sanitize", "--variant", variant).AllPass(t)
	}
}
