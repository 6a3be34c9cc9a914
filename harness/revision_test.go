package harness_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"

	"github.com/rogpeppe/go-internal/txtar"
)

// releasedLibrary returns the release's manifests, with empty sources.
func releasedLibrary(t *testing.T) *manifest.Library {
	archive, err := txtar.ParseFile("internal/release/testdata/written/manifests.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for _, file := range archive.Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
		for word := range strings.SplitSeq(string(file.Data), `"`) {
			if strings.HasSuffix(word, ".cl") {
				files[path.Join(path.Dir(file.Name), word)] = &fstest.MapFile{}
			}
		}
	}
	library, err := manifest.Discover(files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return library
}

// signatures returns each launch as its kernel and the count of its arguments.
func signatures(steps []job.Step) (all []string) {
	for _, step := range steps {
		if step.Loop != nil {
			all = append(all, signatures(step.Loop.Body(0))...)
		} else if step.Kernel != "" {
			all = append(all, fmt.Sprintf("%s(%d)", step.Kernel, len(step.Args)))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// A user's copy of a released folder has the kernels of its time, and today's driver.
func TestDriversLaunchTheReleasedKernelsForTheReleasedManifests(t *testing.T) {
	device := record.Device{
		ComputeUnits: 2, MaxGroupSize: 1024, LocalMemory: 48 << 10, GlobalMemory: 1 << 30, MaxAllocation: 1 << 28, Extensions: []string{"cl_khr_fp64"},
	}
	cases, err := plan.Selection{All: true, Variant: "all", Dataset: "small", Breadth: plan.Thorough}.Cases(releasedLibrary(t), device)
	if err != nil {
		t.Fatal(err)
	}
	steps := map[string][]job.Step{}
	for _, c := range cases {
		j, err := declare(c, device, false)
		if err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
		variant := c.Benchmark + "/" + c.Variant
		steps[variant] = append(steps[variant], j.Steps...)
	}
	released, err := os.ReadFile("internal/release/testdata/launches.txt")
	if err != nil {
		t.Fatal(err)
	}
	for variant, its := range steps {
		if line := variant + ": " + strings.Join(signatures(its), " ") + "\n"; !strings.Contains(string(released), line) {
			t.Errorf("the release has no line %s", line)
		}
	}
}
