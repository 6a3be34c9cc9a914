package mriq

import (
	"math"
	"slices"
	"testing"

	"clsuite/benchmarks/internal/suitetest"
)

func TestMain(m *testing.M) { suitetest.Main(m, Drive) }

func TestConforms(t *testing.T) { suitetest.Conforms(t) }

func TestGeneratedDataIsPinned(t *testing.T) {
	suitetest.Pinned(t, "9759fe7a40b29a5c096161206b36a1c2c0d06d2eee4b8351b2c16a70d4f04cad")
}

func TestParboilsSet(t *testing.T) {
	suitetest.Command(t, nil, "check", "--dataset", suitetest.RealDataset(t, "mri-q/small")).AllPass(t)
}

// At the second voxel, the first sample (of weight 25) has made a quarter turn, and the second
// (of weight 4) one and a half.
func workedInput(t testing.TB) string {
	return suitetest.Binary(t, []int32{2, 2},
		[]float32{1, 0, 0, 1, 0, 1}, []float32{0, 0.25, 0, 0.5, 0, 1}, []float32{3, 2, 4, 0})
}

func workedFolder(t *testing.T, description string, q ...float32) string {
	return suitetest.Folder(t, map[string]string{
		"input/DESCRIPTION": description,
		"input/scan.bin":    workedInput(t),
		"output/q.out":      suitetest.Binary(t, uint32(2), q),
	})
}

func TestWorkedExample(t *testing.T) {
	want := []float32{29, -4, 0, 25}
	saved := suitetest.Saved(t, "q.out", "--dataset", workedFolder(t, "", want...))
	got, err := readOutput(suitetest.File(t, "q.out", saved), 2)
	if err != nil || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
		t.Errorf("the saved output is %v (%v), want %v", got, err, want)
	}
}

func TestLeadingSamples(t *testing.T) {
	suitetest.Passes(t, "--dataset", workedFolder(t, "Parameters: -- 1", 25, 0, 0, 25))
	// The output is for both samples, so it must not be compared.
	suitetest.Passes(t, "--dataset", workedFolder(t, "", 29, -4, 0, 25), "--param", "samples=1")
	suitetest.Refused(t, []string{"samples is 3"}, "--dataset", workedFolder(t, "", 29, -4, 0, 25), "--param", "samples=3")
	suitetest.Refused(t, []string{"DESCRIPTION", `"all"`}, "--dataset", workedFolder(t, "Parameters: all", 29, -4, 0, 25))
}

func TestDatasetsOutputIsChecked(t *testing.T) {
	outcome := suitetest.Run(t, "--dataset", workedFolder(t, "", 29, -4, 0, 25.01))
	if outcome.Exit != 1 || outcome.Cases[0].Status != "wrong" {
		t.Errorf("got %+v, want a wrong case", outcome)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	good := workedInput(t)
	one := func(k, x, phi float32) string {
		return suitetest.Binary(t, []int32{1, 1}, []float32{k, 0, 0, x, 0, 0, phi, 0})
	}
	for cause, contents := range map[string]string{
		"too short for the header":          good[:7],
		"too short for the samples' values": good[:len(good)-1],
		"too short for the voxels":          suitetest.Binary(t, []int32{1, maxVoxels}, make([]float32, 8)),
		"4 bytes follow":                    good + "more",
		"claims -1 samples":                 suitetest.Binary(t, []int32{-1, 1}),
		"magnitude of NaN":                  one(1, float32(math.NaN()), 1),
		"magnitude of +Inf":                 one(1, 1, float32(math.Inf(-1))),
		"that float32 resolves":             one(1e4, 1e4, 1),
	} {
		_, err := readScan(suitetest.File(t, "scan.bin", contents))
		suitetest.Mentions(t, err, "scan.bin", cause)
	}
	_, err := readOutput(suitetest.File(t, "q.out", suitetest.Binary(t, uint32(3))), 2)
	suitetest.Mentions(t, err, "q.out", "for 3 voxels")
}

func FuzzFiles(f *testing.F) {
	f.Add(workedInput(f))
	f.Add(suitetest.Binary(f, uint32(1), []float32{1, 2}))
	f.Fuzz(func(t *testing.T, contents string) {
		path := suitetest.File(t, "file", contents)
		if s, err := readScan(path); err == nil && len(contents) != 8+20*s.sampleCount()+12*s.voxelCount() {
			t.Errorf("%d bytes gave %d samples and %d voxels", len(contents), s.sampleCount(), s.voxelCount())
		}
		if q, err := readOutput(path, 1); err == nil && len(q) != 2 {
			t.Errorf("one voxel gave %d values", len(q))
		}
	})
}
