package harness_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"clsuite/benchmarks"
	"clsuite/harness"
	"clsuite/harness/internal/bench/declarative"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
)

// declare calls a built-in case's driver, and builds nothing.
func declare(c plan.Case, device record.Device, reportedLocalOnly bool) (j *job.Job, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	j = &job.Job{
		Variant: c.Variant, Kind: c.Of.Kind(c.Variant), Revision: c.Of.Revision,
		Params: c.Params.With(), Defines: c.Defines.With(), Device: device, ReportedLocalOnly: reportedLocalOnly,
		Remember: func(_ string, compute func() []byte) []byte { return compute() },
		During:   func(string) func() { return func() {} },
	}
	if c.Of.IsDeclarative() {
		return j, declarative.Declare(j, c.Of.Origin, c.Of.ScriptOnDisk, false)
	}
	return j, benchmarks.Drivers[c.Benchmark]((*harness.Case)(job.Wrap(j)))
}

func smallCases(t *testing.T) ([]plan.Case, record.Device) {
	t.Helper()
	device := record.Device{ComputeUnits: 2, GlobalMemory: 1 << 30, MaxAllocation: 1 << 28, Extensions: []string{"cl_khr_fp64", "cl_khr_fp16", "cl_khr_integer_dot_product"}}
	device.WorkGroupFunctions = true
	library, err := manifest.Discover(benchmarks.Files, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The matrix units take whole warps of an NVIDIA card, and fit nothing else. The same holds for whole sub-groups.
	// All of math's functions have the same launch.
	cases, err := plan.Selection{All: true, Variant: "all", Dataset: "small", Breadth: plan.Thorough, Skip: []string{"peak/*matrix*", "compiler/*subgroups", "math/*function=*", "math/*options=*"}}.Cases(library, device)
	if err != nil {
		t.Fatal(err)
	}
	return cases, device
}

func largestGroup(steps []job.Step) (largest int) {
	for _, step := range steps {
		size := 1
		for _, length := range step.Local {
			size *= length
		}
		if step.Loop != nil {
			size = largestGroup(step.Loop.Body(0))
		}
		largest = max(largest, size)
	}
	return largest
}

func TestEveryDriverFitsAnyWorkGroupLimit(t *testing.T) {
	cases, device := smallCases(t)
	for i, limit := range []int{1, 2, 3, 8, 12, 96, 192, 1000} {
		device.MaxGroupSize, device.LocalMemory = limit, 16<<10<<((i+1)%2)
		for _, c := range cases {
			if j, err := declare(c, device, false); err != nil {
				t.Errorf("%s with work-groups of %d: %v", c.ID, limit, err)
			} else if size := largestGroup(j.Steps); size > limit {
				t.Errorf("%s has a work-group of %d, past the limit of %d", c.ID, size, limit)
			}
		}
	}
}

func TestOnlyDoublesNeed64BitIntegers(t *testing.T) {
	cases, device := smallCases(t)
	device.MaxGroupSize, device.LocalMemory, device.NoInt64 = 256, 16<<10, true
	for _, c := range cases {
		j, err := declare(c, device, false)
		needsThem := c.Benchmark == "tpacf" || (c.Benchmark == "minmax" || c.Benchmark == "math") && c.Params["type"] == "double"
		if needsThem != (err != nil) || needsThem && !strings.Contains(err.Error(), "64-bit integers") {
			t.Fatalf("%s: the driver ends with %v", c.ID, err)
		}
		for _, step := range j.Steps {
			for _, arg := range step.Args {
				if strings.Contains(fmt.Sprintf("%T", arg.Value), "int64") {
					t.Errorf("%s passes a %T to %s", c.ID, arg.Value, step.Kernel)
				}
			}
		}
	}
}

// Without the memory that sm_90 grants, a driver must plan as it does for a card that grants none.
func TestUnreportedLocalMemoryCanBeWithdrawn(t *testing.T) {
	cases, ampere := smallCases(t)
	ampere.MaxGroupSize, ampere.LocalMemory, ampere.NvidiaSM = 1024, 48<<10, 80
	hopper := ampere
	hopper.NvidiaSM = 90
	defines := func(c plan.Case, device record.Device, reportedLocalOnly bool) string {
		j, err := declare(c, device, reportedLocalOnly)
		if err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
		return fmt.Sprint(j.Defines)
	}
	takeMore := map[string]bool{}
	for _, c := range cases {
		want := defines(c, ampere, false)
		if got := defines(c, hopper, true); got != want {
			t.Errorf("%s has the defines %s, want %s", c.ID, got, want)
		}
		if defines(c, hopper, false) != want {
			takeMore[c.Benchmark] = true
		}
	}
	want := []string{"attention", "hgemm", "sad", "sort", "trinv", "trsm"}
	if got := slices.Sorted(maps.Keys(takeMore)); !slices.Equal(got, want) {
		t.Errorf("%v take more than is reported, want %v", got, want)
	}
}

func TestZeroLeavesADefineToTheDriver(t *testing.T) {
	j := &job.Job{Defines: record.Values{"OPEN": int64(0), "SET": int64(3)}, Pinned: []string{"OPEN", "SET"}}
	c := (*harness.Case)(job.Wrap(j))
	if open, set, absent := c.DefinedOr("OPEN", 8), c.DefinedOr("SET", 8), c.DefinedOr("ABSENT", 8); open != 8 || set != 3 || absent != 8 {
		t.Errorf("got %d, %d and %d", open, set, absent)
	}
	// A tuned file that keeps the default pins the 0, and the driver's choice must still fit the device.
	if got := c.Fit("OPEN", 5); got != 4 || j.Defines["OPEN"] != int64(4) {
		t.Errorf("the choice is fitted to %d, and recorded as %v", got, j.Defines["OPEN"])
	}
}
