// Peertimer runs each benchmark and then its peers on the saved inputs, and prints Markdown tables of
// the ratios: a row for each case, and a summary of each sweep. If it is interrupted, it sums up the rows that it has
// printed. scripts/peers builds and starts it.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"sync"

	"clsuite/internal/signals"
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
	ctx, _ := signals.Notify(context.Background())
	buildPeers(ctx, selected)
	swept, failed := runContests(ctx, os.Stdout, selected)
	printSummary(os.Stdout, swept)
	if *chart != "" && len(swept) > 0 {
		if err := os.WriteFile(*chart, drawChart(swept), 0o644); err != nil {
			log.Fatal(err)
		}
	}
	if failed {
		os.Exit(1)
	}
}

// runContests prints each batch's rows as soon as it has them.
func runContests(ctx context.Context, w io.Writer, contests []contest) (swept []outcome, failed bool) {
	fmt.Fprintln(w, "| Case | Ours (µs) | Peer | Peer (µs) | Ratio |\n|---|--:|---|--:|--:|")
	for _, c := range contests {
		var all []row
		for _, b := range c.batches() {
			rows, err := b.run(ctx)
			// The faster peer may be the one that was cut off, so none of the batch's rows counts.
			if ctx.Err() != nil {
				break
			}
			if err != nil {
				log.Printf("%s: %v", b.label, err)
				failed = true
			}
			printRows(w, rows)
			all = append(all, rows...)
		}
		if c.sweep != "" && len(all) > 0 {
			swept = append(swept, outcome{c.sweep, c.shapes, againstFastest(all)})
		}
		if cause := context.Cause(ctx); cause != nil {
			log.Print(cause)
			return swept, true
		}
	}
	return swept, failed
}

func roundsPerTurn() string { return fmt.Sprint(*rounds / *turns) }

// buildPeers compiles all timers at once, and before anything is timed. A failure is reported when its timer is needed.
func buildPeers(ctx context.Context, contests []contest) {
	defer logDuration("building the peers")()
	var compilers sync.WaitGroup
	for _, c := range contests {
		for _, p := range c.peers {
			if p.build != nil {
				compilers.Go(func() { _, _ = p.build(ctx) })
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
