// Package layer holds the source of the preloaded library that records OpenCL launches, and compiles it on first use.
package layer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/fileio/noexec"
)

//go:embed c
var sources embed.FS

// compiler returns the command of the C compiler.
func compiler() ([]string, error) {
	if named := strings.Fields(os.Getenv("CC")); len(named) > 0 {
		if _, err := exec.LookPath(named[0]); err != nil {
			return nil, fmt.Errorf("capture needs a C compiler, and there is no %s, which CC names: install gcc and libc6-dev, or mend CC", named[0])
		}
		return named, nil
	}
	for _, name := range []string{"cc", "gcc", "clang"} {
		if _, err := exec.LookPath(name); err == nil {
			return []string{name}, nil
		}
	}
	return nil, errors.New("capture needs a C compiler for its OpenCL layer: install gcc and libc6-dev, or set CC")
}

// Library returns the path of the compiled layer. Where the cache cannot take it, it goes to the folder spare.
func Library(ctx context.Context, spare string) (string, error) {
	if runtime.GOOS != "linux" {
		return "", errors.New("capture works only on Linux")
	}
	files, err := fs.Glob(sources, "c/*")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, name := range files {
		text, _ := sources.ReadFile(name)
		sum.Write(text)
	}
	name := fmt.Sprintf("capture-%s-%.8x.so", runtime.GOARCH, sum.Sum(nil))
	if root, err := cache.Root(); err == nil && !noexec.Mounted(root) {
		folder := filepath.Join(root, "layer")
		library := filepath.Join(folder, name)
		if info, err := os.Stat(library); err == nil && info.Size() > 0 {
			return library, nil
		}
		_ = os.MkdirAll(folder, 0o777)
		if work, err := os.MkdirTemp(folder, "build-"); err == nil {
			defer os.RemoveAll(work)
			return library, compile(ctx, files, work, library)
		}
	}
	if noexec.Mounted(spare) {
		return "", fmt.Errorf("the OpenCL layer cannot be loaded from %s, which is mounted noexec: "+
			"set SUITE_CACHE to a folder that you can write, on a file system without noexec", filepath.Dir(spare))
	}
	library := filepath.Join(spare, name)
	return library, compile(ctx, files, spare, library)
}

// compile builds in the folder work, so that the library appears whole or not at all.
func compile(ctx context.Context, files []string, work, library string) error {
	command, err := compiler()
	if err = cmp.Or(err, os.CopyFS(work, sources)); err != nil {
		return err
	}
	// The layer's dlsym must end in a jump.
	flags := []string{"-O1", "-foptimize-sibling-calls", "-shared", "-fPIC", "-fvisibility=hidden", "-pthread", "-o", "built.so"}
	units := slices.DeleteFunc(files, func(name string) bool { return filepath.Ext(name) != ".c" })
	cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], flags, units, []string{"-ldl"})...)
	cmd.Dir = work
	log, err := cmd.CombinedOutput()
	if err == nil {
		return os.Rename(filepath.Join(work, "built.so"), library)
	}
	if bytes.Contains(log, []byte("CL/cl.h")) || bytes.Contains(log, []byte("cl_mem_properties")) {
		return errors.New("capture needs OpenCL's headers, of version 3.0, for its layer: install opencl-c-headers, or set CPATH to the folder that holds CL/cl.h")
	}
	return fmt.Errorf("%s cannot build the OpenCL layer, for which it needs libc6-dev and opencl-c-headers; CC names another compiler: %w\n%.2000s", command[0], err, log)
}
