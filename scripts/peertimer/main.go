// Peertimer runs each benchmark and then its peers on the saved inputs, and prints a Markdown table
// of the ratios. scripts/peers builds and starts it.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

var (
	suite   = flag.String("suite", "bin/suite", "the suite binary")
	device  = flag.String("device", "gpu", "gpu or cpu")
	rounds  = flag.Uint("rounds", 3, "how often each case and each peer is measured")
	parboil = flag.String("parboil", "", "a `folder` with Parboil's datasets (default: fetch them on demand)")
	builds  = flag.String("builds", "bin", "the `folder` for the compiled peers")
)

// A measured case is ours, with the folder that holds its saved inputs and outputs.
type measured struct {
	ID       string
	Status   string
	Message  string
	KernelNS float64 `json:"kernel_ns"`
	Bytes    float64
	Params   map[string]json.RawMessage

	device, saved string
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *device != "gpu" && *device != "cpu" {
		log.Fatalf("-device is %q, and must be gpu or cpu", *device)
	}
	selected := slices.DeleteFunc(contests(*device), func(c contest) bool {
		return flag.NArg() > 0 && !slices.Contains(flag.Args(), c.benchmark)
	})
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(selected, func(c contest) bool { return c.benchmark == name }) {
			log.Fatalf("there is no peer for %s on a %s", name, *device)
		}
	}
	fmt.Println("| Case | Ours (µs) | Peer | Peer (µs) | Ratio |\n|---|--:|---|--:|--:|")
	failed := false
	for _, c := range selected {
		if err := c.run(); err != nil {
			log.Printf("%s: %v", c.benchmark, err)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

// run takes our rounds and the peers' in turn, so that both meet the same busy minutes.
func (c contest) run() error {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	var ours measured
	var ourTimes []float64
	peerTimes := make([][]float64, len(c.peers))
	faults := make([]error, len(c.peers))
	for round := range max(*rounds, 1) {
		flags := c.flags
		if round == 0 && slices.ContainsFunc(c.peers, func(p peer) bool { return p.readsInputs }) {
			flags = slices.Concat(flags, []string{"--save", folder})
		}
		if ours, err = runSuite(folder, c.benchmark, flags...); err != nil {
			return err
		}
		ourTimes = append(ourTimes, ours.KernelNS)
		for i, p := range c.peers {
			if faults[i] == nil {
				var ns float64
				ns, faults[i] = p.time(ours)
				peerTimes[i] = append(peerTimes[i], ns)
			}
		}
	}
	for i, p := range c.peers {
		if faults[i] != nil {
			faults[i] = fmt.Errorf("%s: %w", p.name, faults[i])
			continue
		}
		our, their := median(ourTimes), median(peerTimes[i])
		fmt.Printf("| `%s` | %.1f | %s | %.1f | %.3f |\n", ours.ID, our/1e3, p.name, their/1e3, our/their)
	}
	return errors.Join(faults...)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// runSuite measures one round of the first case that the flags select. Peers are timed with a warm cache, so it is too.
func runSuite(folder, benchmark string, flags ...string) (measured, error) {
	stdout, err := output(exec.Command(*suite, slices.Concat([]string{
		"run", benchmark, "--device", *device, "--cache", "warm", "--rounds", "1",
		"--json", "-o", filepath.Join(folder, "result.json"),
	}, flags)...))
	var result struct {
		Device struct{ Name string }
		Cases  []measured
	}
	if json.Unmarshal(stdout, &result) != nil || len(result.Cases) == 0 {
		return measured{}, fmt.Errorf("suite gave no result: %w", err)
	}
	ours := result.Cases[0]
	if ours.Status != "pass" {
		return ours, fmt.Errorf("%s: %s: %s", ours.ID, ours.Status, ours.Message)
	}
	ours.device, ours.saved = result.Device.Name, filepath.Join(folder, ours.ID)
	return ours, nil
}

// output runs a command, and puts its stderr in its error.
func output(cmd *exec.Cmd) ([]byte, error) {
	stdout, err := cmd.Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		err = fmt.Errorf("%w\n%s", err, exit.Stderr)
	}
	return stdout, err
}
