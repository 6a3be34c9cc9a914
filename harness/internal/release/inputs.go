package main

import (
	"fmt"
	"os"
	"path/filepath"

	"clsuite/benchmarks"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/release/inputhash"
)

// declarative is the benchmark that every release's "suite new" has written, from the root of the repository.
const declarative = "harness/internal/release/testdata/2788d1d/written/saxpy"

// inputHashes lists the input_sha256 of the cases of "run --all", and of each axis value on the small
// datasets. Larger datasets come from the same generators, so their parameters stand for them.
func inputHashes(b build) (lines []string, err error) {
	// The host drivers run in this program, whose cached references nothing would read again.
	if err := os.Setenv("SUITE_CACHE_LIMIT", "0"); err != nil {
		return nil, err
	}
	library, err := manifest.Discover(benchmarks.Files, nil)
	if err != nil {
		return nil, err
	}
	alongAxes := plan.Selection{All: true, Dataset: "small", Breadth: plan.Thorough, Keep: []string{"*/small"}}
	for _, benchmark := range library.All() {
		for _, dataset := range benchmark.DatasetNames() {
			// With a line for each parameter, a benchmark can gain one. The hashes show that the inputs stay.
			for name, value := range benchmark.OwnParams(dataset) {
				lines = append(lines, fmt.Sprintf("%s/%s has %v", benchmark.Name, dataset, record.Values{name: value}))
			}
		}
		for name, axis := range benchmark.Axes {
			for _, value := range axis.Values {
				alongAxes.Keep = append(alongAxes.Keep, fmt.Sprintf("%s/*/small/%s=%s", benchmark.Name, name, record.FormatValue(value)))
			}
		}
	}
	for _, selection := range []plan.Selection{{All: true}, alongAxes} {
		cases, err := inputhash.Cases(library, selection)
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			lines = append(lines, c.ID+" "+c.InputSHA256)
		}
	}
	cases, err := inputhash.Cases(library, plan.Selection{Names: []string{filepath.Join(b.tree, declarative)}})
	for _, c := range cases {
		// A tuned file knows a user's kernel by the hash of its source. The built-in kernels may change.
		lines = append(lines, c.ID+" "+c.InputSHA256, c.ID+" has the source "+c.SourceSHA256)
	}
	return lines, err
}
