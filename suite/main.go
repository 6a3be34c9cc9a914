// Suite runs, checks and times OpenCL benchmarks.
package main

import (
	"os"

	"clsuite/benchmarks"
	"clsuite/harness/cli"
)

func main() {
	os.Exit(cli.Main(benchmarks.Files, benchmarks.Drivers, os.Args[1:], os.Stdout, os.Stderr))
}
