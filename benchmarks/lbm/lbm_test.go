package lbm

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "fc75d2858ed90482afe9499d26ed53bdec4169edac43dbeb0920b5ce5743184c")
}

func TestAWrongEquilibriumIsWrong(t *testing.T) {
	suitetest.Wrong(t, suitetest.Edit{File: "collide.cl", Old: "4.5f * along", New: "3.0f * along"}, "--variant", "gpu")
}

// The figures are those of Parboil's sequential program.
func TestParboilsSet(t *testing.T) {
	saved := suitetest.Saved(t, "reference.dat", "--dataset", suitetest.RealDataset(t, "lbm/short"))
	velocities := make([][3]float32, 120*120*150)
	if n, err := binary.Decode([]byte(saved), binary.LittleEndian, velocities); err != nil || n != len(saved) {
		t.Fatalf("decoded %d of %d bytes: %v", n, len(saved), err)
	}
	near := func(what string, got, want, allowed float64) {
		if !(math.Abs(got-want) <= allowed) {
			t.Errorf("%s is %v, want %v ± %v", what, got, want, allowed)
		}
	}
	var largest float64
	for axis := range 3 {
		var sum float64
		for _, u := range velocities {
			sum += math.Abs(float64(u[axis]))
			largest = max(largest, math.Abs(float64(u[axis])))
		}
		near("a sum of magnitudes", sum, []float64{573.129, 233.641, 309.099}[axis], 0.1)
		near("cell (60, 60, 2)", float64(velocities[60+120*(60+120*2)][axis]), []float64{6.552920e-3, 2.620990e-3, -2.371e-6}[axis], 5e-7)
	}
	near("the largest component", largest, 0.02412174, 5e-7)
}

func TestFolder(t *testing.T) {
	p := problem{nx: 6, ny: 5, nz: 4, steps: 3}
	obstacles := make([]uint8, p.cells())
	obstacles[2+6*(2+5*2)] = 1
	rows := slices.Repeat([]string{"......\n"}, p.ny*p.nz)
	rows[2+5*2] = "..#...\n"
	folder := func(velocities []float32) string {
		return suitetest.Folder(t, map[string]string{
			"input/DESCRIPTION":    "Parameters: -- 3",
			"input/box.of":         strings.Join(rows, ""),
			"output/reference.dat": suitetest.Binary(t, velocities),
		})
	}
	size := []string{"--param", "nx=6", "--param", "ny=5", "--param", "nz=4"}

	velocities := reference(p, obstacles)
	saved := suitetest.Saved(t, "reference.dat", append(size, "--dataset", folder(velocities))...)
	if len(saved) != 4*len(velocities) {
		t.Errorf("saved %d bytes for %d values", len(saved), len(velocities))
	}
	suitetest.Refused(t, []string{"reference.dat", "too short"}, append(size, "--dataset", folder(velocities[1:]))...)
	velocities[len(velocities)-1] += 1e-5
	suitetest.Contradicted(t, folder(velocities), size...)
}

// After one step, a neighbour of the only driven cell has gained ω·w·(3 e·u + 4.5 (e·u)² − 1.5 |u|²).
func TestReferenceByHand(t *testing.T) {
	p := problem{nx: 5, ny: 5, nz: 3, steps: 1}
	gain := 1.95 / 18 * (3*0.005 + 4.5*0.005*0.005 - 1.5*(0.005*0.005+0.002*0.002))
	got := reference(p, make([]uint8, p.cells()))[3*(3+5*(2+5*1))]
	if want := gain / (1 + gain); math.Abs(float64(got)-want) > 1e-9 {
		t.Errorf("ux is %v, want %v", got, want)
	}
}

func manyCores(t *testing.T) []string { return append(suitetest.CPU(t, 13, 8), "GOMAXPROCS=13") }

// A box of few planes has slabs that are thinner than a plane, so each depends on several to either side.
func TestSlabsOnManyCores(t *testing.T) {
	suitetest.Command(t, manyCores(t), "run", "--variant", "cpu", "--param", "nx=61", "--param", "ny=47", "--param", "nz=3,9").AllPass(t)
}

// One thread runs the work-groups one after another, so the first has to take the others' slabs too.
func TestSlabsUnderTheWorstSchedule(t *testing.T) {
	oneThread := append(manyCores(t), "POCL_MAX_PTHREAD_COUNT=1")
	args := []string{"--variant", "cpu", "--param", "nx=61", "--param", "ny=47", "--param", "nz=4"}
	suitetest.Command(t, oneThread, "run", args...).AllPass(t)

	hasty := suitetest.Edited(t, suitetest.Edit{File: "slabs.cl", Old: "min(slab + slabs.reach + 1, slabs.count)", New: "min(slab + 2, slabs.count)"})
	if got := suitetest.Command(t, oneThread, "run", append(args, "--benchmarks", hasty)...); len(got.Cases) != 1 || got.Cases[0].Status != "wrong" {
		t.Errorf("a slab that waits for its next neighbour alone gives %+v:\n%s", got.Cases, got.Stderr)
	}
}

// The edit makes a step wrong if the launch that takes it also took the one before.
func TestEachStepIsALaunchWithoutAFence(t *testing.T) {
	check := suitetest.Edit{File: "cpu.cl", Old: "if (task.step == 0)", New: "if (task.step == 0 || task.step != get_global_offset(0))"}
	args := []string{
		"--variant", "cpu", "--benchmarks", suitetest.Edited(t, check),
		"--param", "nx=20", "--param", "ny=20", "--param", "nz=16",
	}
	suitetest.Command(t, append(manyCores(t), "SHIM_VERSION=1.2"), "run", args...).AllPass(t)
	if got := suitetest.Command(t, manyCores(t), "run", args...); len(got.Cases) != 1 || got.Cases[0].Status != "wrong" {
		t.Errorf("with a fence, one launch should take all steps, but the edit gives %+v:\n%s", got.Cases, got.Stderr)
	}
}

// While one core is held up in looking at its slabs, the other takes some of them to their last step.
func TestSlabsOfACoreThatIsHeldUp(t *testing.T) {
	const decision = "if (least >= 2 * slabs.steps - 1)"
	heldUp := suitetest.Edit{File: "slabs.cl", Old: decision, New: `
		for (uint i = 0; i < 20000000 && get_group_id(0) == 0 && least > 0 && slabs.progress[last].half_steps < 2 * slabs.steps; i++);
		` + decision}
	suitetest.Command(t, suitetest.CPU(t, 2, 8), "check", "--variant", "cpu", "--case", "*/small/*", "--benchmarks", suitetest.Edited(t, heldUp),
		"--param", "nx=20", "--param", "ny=20", "--param", "nz=16", "--param", "steps=31").AllPass(t)
}
