// Hashes prints the input's hash of each built-in case, for scripts/check-arm64.
//
// Usage: hashes DATASET...
package main

import (
	"fmt"
	"log"
	"os"

	"clsuite/benchmarks"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/release/inputhash"
)

func main() {
	library, err := manifest.Discover(benchmarks.Files, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, dataset := range os.Args[1:] {
		selection := plan.Selection{All: true, Dataset: dataset}
		if dataset == "small" {
			selection.Breadth = plan.Thorough
		}
		cases, err := inputhash.Cases(library, selection)
		if err != nil {
			log.Fatal(err)
		}
		for _, c := range cases {
			fmt.Println(c.ID, c.InputSHA256)
		}
	}
}
