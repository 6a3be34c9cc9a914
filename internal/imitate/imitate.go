// Package imitate lets tests run the installed OpenCL runtime as another device, or as a faulty OpenCL driver.
// layer/imitate.c lists the settings.
package imitate

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

//go:embed layer/imitate.c
var source []byte

// compiled builds the layer once, because a process of tests asks for it many times.
var compiled = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "imitate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	library := filepath.Join(dir, "imitate.so")
	gcc := exec.Command("gcc", "-shared", "-fPIC", "-o", library, "-x", "c", "-")
	gcc.Stdin = bytes.NewReader(source)
	if log, err := gcc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the imitation layer needs gcc and opencl-c-headers: %w\n%s", err, log)
	}
	return os.ReadFile(library)
})

// Build writes the compiled layer into dir, and returns the value for OPENCL_LAYERS.
func Build(dir string) (string, error) {
	code, err := compiled()
	if err != nil {
		return "", err
	}
	library := filepath.Join(dir, "imitate.so")
	return library, os.WriteFile(library, code, 0o644)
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
