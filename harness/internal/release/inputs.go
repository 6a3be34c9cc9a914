package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

// declarative is the benchmark that every release's "suite new" has written, from the root of the repository.
const declarative = "./harness/internal/release/testdata/2788d1d/written/saxpy"

// inputHashes lists the input_sha256 of the cases of "run --all", and of each axis value on the small
// datasets. Larger datasets come from the same generators, so their parameters stand for them.
func inputHashes(b build) (lines []string, err error) {
	library, err := manifest.Discover(os.DirFS(filepath.Join(b.tree, "benchmarks")), nil)
	if err != nil {
		return nil, err
	}
	alongAxes := []string{"check", "--all", "--dataset", "small", "--case", "*/small"}
	for _, benchmark := range library.All() {
		for _, dataset := range benchmark.DatasetNames() {
			// With a line for each parameter, a benchmark can gain one. The hashes show that the inputs stay.
			for name, value := range benchmark.OwnParams(dataset) {
				lines = append(lines, fmt.Sprintf("%s/%s has %v", benchmark.Name, dataset, record.Values{name: value}))
			}
		}
		for name, axis := range benchmark.Axes {
			for _, value := range axis.Values {
				alongAxes = append(alongAxes, "--case", fmt.Sprintf("%s/*/small/%s=%s", benchmark.Name, name, record.FormatValue(value)))
			}
		}
	}
	for _, selection := range [][]string{{"run", "--all"}, alongAxes, {"run", declarative}} {
		cases, err := b.generate(selection)
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			// A case that this device skips has no hash, and so promises nothing.
			if c.InputSHA256 != "" {
				lines = append(lines, c.ID+" "+c.InputSHA256)
			}
			// A tuned file knows a user's kernel by this hash. The built-in kernels may change.
			if c.BenchmarkPath != "" {
				lines = append(lines, c.ID+" has the source "+c.SourceSHA256)
			}
		}
	}
	return lines, nil
}

// generate makes the inputs of the selected cases, and as little else as it can. A Go host driver's input is hashed before
// the build, so an option that no compiler takes saves the build, the launches and the check. A manifest's input is
// made only after its build, so those cases run in full.
func (b build) generate(selection []string) ([]*record.Case, error) {
	cases, err := b.cases(1, slices.Concat(selection, []string{"--build-options", "-stop-here"}))
	if err != nil {
		return nil, err
	}
	for i, c := range cases {
		if c.InputSHA256 == "" && c.Status == record.BuildError {
			again, err := b.cases(0, []string{"check", c.ID, "--benchmarks", filepath.Dir(declarative)})
			if err != nil {
				return nil, err
			}
			cases[i] = again[0]
		}
	}
	return cases, nil
}

// cases runs suite on the portable variants, and requires an exit code.
func (b build) cases(exitCode int, args []string) ([]*record.Case, error) {
	scratch, err := os.MkdirTemp("", "release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "result.json")
	cmd := exec.Command(b.suite, slices.Concat(args, []string{"--variant", "portable", "-o", file})...)
	// Some datasets grow with the device, so it must be the same size everywhere.
	cmd.Env = append(os.Environ(), "SUITE_CACHE="+scratch, "TMPDIR="+scratch, "POCL_MAX_PTHREAD_COUNT=2", "POCL_MEMORY_LIMIT=2")
	cmd.Args = append(cmd.Args, "--device", "portable computing language")
	if _, err := output(cmd); cmd.ProcessState.ExitCode() != exitCode {
		return nil, errors.Join(fmt.Errorf("suite %v should have exited with %d", args, exitCode), err)
	}
	result, err := record.Read(file)
	if err != nil {
		return nil, err
	}
	return result.Cases, nil
}
