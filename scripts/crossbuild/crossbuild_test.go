package main

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"clsuite/benchmarks"
	"clsuite/harness/cli"
)

const actAsSuite = "CROSSBUILD_TEST_ACT_AS_SUITE"

func TestMain(m *testing.M) {
	if os.Getenv(actAsSuite) != "" {
		os.Exit(cli.Main(benchmarks.Files, benchmarks.Drivers, os.Args[1:], os.Stdout, os.Stderr))
	}
	m.Run()
}

// check runs the command on testdata/kernels, with a card of each maker.
func check(t *testing.T, args ...string) (output string, err error) {
	t.Helper()
	if _, err := exec.LookPath("ocloc"); err != nil || os.Getenv("HIP_DEVICE_LIB_PATH") == "" || testing.Short() {
		t.Skip("this needs the compilers, which scripts/test installs for the full tests")
	}
	t.Setenv(actAsSuite, "yes")
	t.Setenv("SUITE_CACHE", t.TempDir())
	var out strings.Builder
	common := []string{"--suite", os.Args[0], "--card", "iris-xe,rx6800", "testdata/kernels"}
	err = run(t.Context(), slices.Concat(common, args), &out)
	return out.String(), err
}

func wantLines(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)^` + pattern).MatchString(output) {
			t.Errorf("no line matches %s in:\n%s", pattern, output)
		}
	}
}

// All variants but the last three share a program, in which only the kernel that is launched counts.
func TestEachFaultFailsItsCase(t *testing.T) {
	output, err := check(t, "--variant", "all", "--dataset", "default,large")
	if !errors.Is(err, errFailed) {
		t.Fatalf("the check gives %v:\n%s", err, output)
	}
	for _, card := range []string{"iris-xe", "rx6800"} {
		wantLines(t, output,
			card+`: kernels/spills/large: kernel spills spills (about )?\d+ `,
			card+`: kernels/indexes/large: kernel indexes has \d+ bytes of scratch memory`,
			card+`: kernels/absent/large: kernel absent is launched, and is not in the program`,
			card+`: kernels/mistyped/large: does not build:\n.*kernels.cl:\d+:\d+: error: .*'undeclared'`,
			card+`: kernels/unlinked/large: does not build:\n +undefined symbol: elsewhere`,
			card+`: kernels/greedy/large: (does not build:\n)?.*local memory`)
	}
	wantLines(t, output, `4 of 28 cases pass on iris-xe, rx6800 \(distinct programs: 8,`)
}

func TestSpillsCanBeAllowedAndBuildErrorsCannot(t *testing.T) {
	output, err := check(t, "--variant", "indexes,mistyped", "--may-spill", "kernels", "--", "--define", "VALUES=1")
	if !errors.Is(err, errFailed) {
		t.Errorf("the check gives %v", err)
	}
	wantLines(t, output, `iris-xe: kernels/indexes/default: .* \(allowed\)$`, `2 of 4 cases pass`)
}

func TestACleanKernelPassesOnTheCardsThatCanRunIt(t *testing.T) {
	output, err := check(t, "--", "--define", "VALUES=1", "--param", "precision=double")
	if err != nil {
		t.Errorf("the check gives %v", err)
	}
	wantLines(t, output, `iris-xe: kernels/\S+ is skipped: the device lacks cl_khr_fp64`, `1 of 1 cases pass`)
}
