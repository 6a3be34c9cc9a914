// Package driverbuild builds a worker for a host driver that is not compiled in.
package driverbuild

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/fileio/noexec"
	"clsuite/harness/internal/protocol"
	"clsuite/internal/shell"
	"clsuite/internal/signals"
)

// module is the Go module that a host driver must be part of, or that the host driver's own module must require.
const module = "clsuite"

const mainSource = `package main

import (
	"os"

	driver %q
	"` + module + `/harness"
	"` + module + `/harness/cli"
)

func main() {
	os.Exit(cli.Main(nil, map[string]harness.Driver{%q: driver.Drive}, os.Args[1:], os.Stdout, os.Stderr))
}
`

// HasDriver reports whether a folder holds Go source.
func HasDriver(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" })
}

// Build compiles the host driver in dir, and returns the path of a worker that registers it under name. It writes
// nothing in the host driver's module, and Go's build cache makes a repeat quick.
func Build(ctx context.Context, dir, name string) (string, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", lacking(dir, errors.New("go is not on the PATH"))
	}
	tool := goTool{ctx: ctx, dir: dir}
	importPath, err := tool.run("list", "-e", "-find", "-f", "{{.ImportPath}}", ".")
	ours, notRequired := tool.run("list", "-m", "-f", "{{.Dir}}", module)
	if err := cmp.Or(err, notRequired); err != nil {
		return "", lacking(dir, err)
	}
	root, err := cache.Root()
	if err != nil {
		return "", err
	}
	if noexec.Mounted(filepath.Join(root, "drivers")) {
		return "", fmt.Errorf("%w, %s: set SUITE_CACHE to a folder on another file system", ErrNoexec, root)
	}
	defer signals.Hold()()
	scratch, err := os.MkdirTemp("", "suite-driver-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	tool.scratch = scratch

	// An overlay puts the main package beside the host driver, so that it may import a host driver in an internal
	// package.
	main := filepath.Join(dir, "_worker", "main.go")
	overlay, err := writeOverlay(scratch, main, fmt.Sprintf(mainSource, importPath, name))
	if err != nil {
		return "", err
	}
	moduleFlags, err := tool.copyModule(scratch, ours)
	if err != nil {
		return "", err
	}
	worker := filepath.Join(root, "drivers", fmt.Sprintf("%s-%.8x.exe", name, sha256.Sum256([]byte(dir))))
	if _, err := tool.run(slices.Concat([]string{"build", "-buildvcs=false", "-overlay", overlay, "-o", worker}, moduleFlags, []string{main})...); err != nil {
		return "", fmt.Errorf("its Go driver does not build:\n%w", err)
	}
	return worker, checkVersion(ctx, worker, ours)
}

// lacking names all that a build needs at once, since a user who has only the binary would meet them one by one.
func lacking(dir string, cause error) error {
	return fmt.Errorf(`its host driver must be compiled, and the suite binary alone cannot do that. It needs:
  1. Go on the PATH (this suite was built with %[3]s).
  2. The source of %[1]s, at the version that "suite --version" prints.
  3. A Go module around the folder that requires that source. To make one:
       cd %[2]s
       go mod init example.com/kernels
       go mod edit -require %[1]s@v0.0.0 -replace %[1]s=PATH/TO/%[1]s
A manifest that lists its own buffers and launches needs none of these. Nor does a copy of a built-in benchmark
whose .go files are unchanged.
Here: %[4]w`, module, shell.Path(dir), runtime.Version(), cause)
}

// ErrNoexec is the error for a cache from which no worker can start.
var ErrNoexec = errors.New("its Go driver cannot run from a cache that is mounted noexec")

// ErrOtherHarness is the error for a worker that would not understand this program's requests.
var ErrOtherHarness = errors.New("its Go driver is built with another version of the harness than this suite")

// checkVersion asks a worker for its protocol. source is the folder of the harness that it was built with.
func checkVersion(ctx context.Context, worker, source string) error {
	version, _ := exec.CommandContext(ctx, worker, protocol.Command).Output()
	// A worker that cannot even start is left to crash in its first round, which shows the cause.
	if string(version) == protocol.Version() || exec.CommandContext(ctx, worker, "--help").Run() != nil {
		return nil
	}
	return fmt.Errorf("%w, the one in %s: build suite from that folder, or point the driver's go.mod at this suite's "+
		"source with \"go mod edit -replace %[3]s=PATH/TO/%[3]s\"", ErrOtherHarness, source, module)
}

// writeOverlay returns a file that tells Go to see source at path.
func writeOverlay(scratch, path, source string) (string, error) {
	actual, overlay := filepath.Join(scratch, "main.go"), filepath.Join(scratch, "overlay.json")
	mapping, err := json.Marshal(map[string]any{"Replace": map[string]string{path: actual}})
	return overlay, errors.Join(err, os.WriteFile(actual, []byte(source), 0o600), os.WriteFile(overlay, mapping, 0o600))
}

// A goTool runs the go command in a folder.
type goTool struct {
	ctx context.Context
	dir string
	// scratch, if set, takes the work files, which the command leaves behind when it is killed.
	scratch string
}

func (g goTool) run(args ...string) (string, error) {
	cmd := exec.CommandContext(g.ctx, "go", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env = g.dir, &stderr, append(os.Environ(), "CGO_ENABLED=0", "PWD="+g.dir)
	if g.scratch != "" {
		cmd.Env = append(cmd.Env, "GOTMPDIR="+g.scratch)
	}
	// The compilers of a command that was killed may still hold its pipes.
	cmd.WaitDelay = time.Second
	stdout, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(stdout)), err
}

// copyModule returns the flags that let Go complete a copy of go.mod and go.sum. A tidy module lists only what its host
// driver imports, and a worker needs more. ours is module's folder.
func (g goTool) copyModule(scratch, ours string) ([]string, error) {
	places, err := g.run("env", "GOMOD", "GOWORK")
	original, workspace, _ := strings.Cut(places, "\n")
	if err != nil || workspace != "" && workspace != "off" {
		return nil, err
	}
	requirements, err := os.ReadFile(original)
	if err != nil {
		return nil, err
	}
	// Where a go.sum is missing, Go looks the sums up.
	theirSums, _ := os.ReadFile(filepath.Join(filepath.Dir(original), "go.sum"))
	ourSums, _ := os.ReadFile(filepath.Join(ours, "go.sum"))
	modfile := filepath.Join(scratch, "go.mod")
	return []string{"-mod=mod", "-modfile", modfile}, errors.Join(
		os.WriteFile(modfile, requirements, 0o600),
		os.WriteFile(filepath.Join(scratch, "go.sum"), slices.Concat(theirSums, []byte("\n"), ourSums), 0o600),
	)
}
