// Package imitate lets tests run the installed OpenCL runtime as another device, or as a faulty OpenCL driver.
// layer/imitate.c lists the settings.
package imitate

import (
	"bytes"
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

//go:embed layer/imitate.c
var source []byte

// Build compiles the layer into dir, and returns the value for OPENCL_LAYERS.
func Build(dir string) (string, error) {
	library := filepath.Join(dir, "imitate.so")
	gcc := exec.Command("gcc", "-shared", "-fPIC", "-o", library, "-x", "c", "-")
	gcc.Stdin = bytes.NewReader(source)
	if log, err := gcc.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the imitation layer needs gcc and opencl-c-headers: %w\n%s", err, log)
	}
	return library, nil
}

// Env returns the K=V pairs that load the layer with these settings, such as "SHIM_TYPE=gpu".
func Env(t testing.TB, settings ...string) []string {
	t.Helper()
	library, err := Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return append([]string{"OPENCL_LAYERS=" + library}, settings...)
}

// Unoptimised is a setting that halves PoCL's compile time. It suits a test of another device's plan on small
// data, where PoCL's optimiser is not the subject.
const Unoptimised = "POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable"
