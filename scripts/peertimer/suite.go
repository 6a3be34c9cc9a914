package main

import (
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

// runSuite measures one round of the first case that the flags select. Peers are timed with a warm cache, so it is too.
func runSuite(benchmark string, flags ...string) (measured, error) {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return measured{}, err
	}
	defer os.RemoveAll(folder)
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
	ours.device = result.Device.Name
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
