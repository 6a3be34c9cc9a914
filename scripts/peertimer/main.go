// Peertimer runs each benchmark and then its peers on the saved inputs, and prints Markdown tables of
// the ratios: a row for each case, and a summary of each sweep. scripts/peers builds and starts it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"sync"
)

var (
	suite   = flag.String("suite", "bin/suite", "the suite binary")
	device  = flag.String("device", "gpu", "gpu or cpu")
	only    = flag.String("only", "", "headlines or sweeps (default: both)")
	seed    = flag.Uint64("seed", 1, "the seed of the drawn shapes")
	draws   = flag.Uint("draws", 24, "how many shapes each sweep draws, besides its fixed ones")
	rounds  = flag.Uint("rounds", 3, "how often each case and each peer is measured")
	turns   = flag.Uint("turns", 0, "how many turns we and the peers take, which share the rounds (default: one for each round)")
	chart   = flag.String("chart", "", "an SVG `file` for the sweeps' ratios")
	parboil = flag.String("parboil", "", "a `folder` with Parboil's datasets (default: fetch them on demand)")
	builds  = flag.String("builds", "bin", "the `folder` for the compiled peers")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	selected, err := selectContests(flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	if *turns == 0 {
		*turns = *rounds
	}
	if *rounds == 0 || *rounds%*turns != 0 {
		log.Fatalf("-rounds is %d, and must be a positive multiple of -turns", *rounds)
	}
	buildPeers(selected)
	fmt.Println("| Case | Ours (µs) | Peer | Peer (µs) | Ratio |\n|---|--:|---|--:|--:|")
	var swept []outcome
	failed := false
	for _, c := range selected {
		rows, err := c.run()
		if err != nil {
			log.Printf("%s: %v", c.benchmark, err)
			failed = true
		}
		printRows(os.Stdout, rows)
		if c.sweep != "" && len(rows) > 0 {
			swept = append(swept, outcome{c.sweep, c.shapes, againstFastest(rows)})
		}
	}
	printSummary(os.Stdout, swept)
	if *chart != "" {
		if err := os.WriteFile(*chart, drawChart(swept), 0o644); err != nil {
			log.Fatal(err)
		}
	}
	if failed {
		os.Exit(1)
	}
}

func roundsPerTurn() string { return fmt.Sprint(*rounds / *turns) }

// buildPeers compiles all timers at once, and before anything is timed. A failure is reported when its timer is needed.
func buildPeers(contests []contest) {
	var compilers sync.WaitGroup
	for _, c := range contests {
		for _, p := range c.peers {
			if p.build != nil {
				compilers.Go(func() { _, _ = p.build() })
			}
		}
	}
	compilers.Wait()
}

func selectContests(benchmarks []string) (selected []contest, err error) {
	if *device != "gpu" && *device != "cpu" {
		return nil, fmt.Errorf("-device is %q, and must be gpu or cpu", *device)
	}
	switch swept := sweeps(*device, *seed, int(*draws)); *only {
	case "":
		selected = append(headlines(*device), swept...)
	case "headlines":
		selected = headlines(*device)
	case "sweeps":
		selected = swept
	default:
		return nil, fmt.Errorf("-only is %q, and must be headlines or sweeps", *only)
	}
	for _, name := range benchmarks {
		if !slices.ContainsFunc(selected, func(c contest) bool { return c.benchmark == name }) {
			return nil, fmt.Errorf("there is no peer for %s on a %s", name, *device)
		}
	}
	return slices.DeleteFunc(selected, func(c contest) bool { return len(benchmarks) > 0 && !slices.Contains(benchmarks, c.benchmark) }), nil
}
