package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// runSuite measures one turn of the one case that the flags select.
func runSuite(ctx context.Context, benchmark string, flags ...string) (measured, error) {
	cases, err := runCases(ctx, append([]string{benchmark}, flags...))
	if err != nil {
		return measured{}, err
	}
	return cases[0], nil
}

// runCases measures one turn of the cases that the arguments select. Peers are timed with a warm cache, so these are
// too. It returns those that passed, and an error for the others.
func runCases(ctx context.Context, args []string) (passed []measured, err error) {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	stdout, err := output(exec.CommandContext(ctx, *suite, slices.Concat([]string{
		"run", "--device", *device, "--cache", "warm", "--rounds", roundsPerTurn(),
		"--json", "-o", filepath.Join(folder, "result.json"),
	}, args)...))
	var result struct {
		Device struct{ Name string }
		Cases  []measured
	}
	if json.Unmarshal(stdout, &result) != nil || len(result.Cases) == 0 {
		return nil, fmt.Errorf("suite gave no result: %w", err)
	}
	var faults []error
	for _, ours := range result.Cases {
		if ours.device = result.Device.Name; ours.Status == "pass" {
			passed = append(passed, ours)
		} else {
			faults = append(faults, fmt.Errorf("%s: %s: %s", ours.ID, ours.Status, ours.Message))
		}
	}
	return passed, errors.Join(faults...)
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
