// Release lists what a release fixes, one promise a line, for scripts/check-release.
//
// Usage: release flags|inputs|drivers SOURCE_TREE SUITE_BINARY
//
// It must be built from that tree, since it holds the host drivers that make the inputs.
package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(2)
	}
}

// A build is a source tree and the suite that was built from it.
type build struct{ tree, suite string }

func run(args []string) error {
	lists := map[string]func(build) ([]string, error){
		"flags": commandFlags, "inputs": inputHashes, "drivers": driverFingerprints,
	}
	if len(args) != 3 || lists[args[0]] == nil {
		return fmt.Errorf("usage: release flags|inputs|drivers SOURCE_TREE SUITE_BINARY, not %q", args)
	}
	lines, err := lists[args[0]](build{tree: args[1], suite: args[2]})
	if err != nil {
		return err
	}
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		fmt.Println(line)
	}
	return nil
}

// output returns a command's stdout. Its error quotes stderr.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%.200s: %w\n%s", cmd, err, &stderr)
	}
	return stdout, err
}
