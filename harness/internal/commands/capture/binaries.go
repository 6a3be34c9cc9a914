package capture

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"
)

// withoutKernelCaches makes PyOpenCL, OpenCV and tinygrad build from source. They would otherwise load the binaries
// that an earlier run without capture has cached.
var withoutKernelCaches = []string{"PYOPENCL_NO_CACHE=1", "OPENCV_OPENCL_CACHE_ENABLE=0", "DISABLE_COMPILER_CACHE=1"}

// sourcesFolder returns the folder in which the layer keeps the source of each binary that a program asks for.
// Without a cache that is spare, which serves for one capture.
func sourcesFolder(spare string) string {
	root, err := cache.Root()
	if err != nil {
		return spare
	}
	folder := filepath.Join(root, "sources")
	if _ = os.MkdirAll(root, 0o777); os.MkdirAll(folder, 0o700) != nil {
		return spare
	}
	return folder
}

func trimSources(folder string) {
	const mostBytes = 256 << 20
	if limit, err := cache.Limit(); err == nil {
		cache.Evict(folder, min(limit, mostBytes))
	}
}

// adviseOnBinaries tells each kernel that came from an unknown binary which file to remove.
func (c *Capture) adviseOnBinaries(ctx context.Context, kernels []Kernel) {
	binaries := map[string][]byte{}
	var roots []string
	for _, k := range kernels {
		if !k.Wanted || k.Binary == "" || binaries[k.Binary] != nil {
			continue
		}
		if program, err := spool.ReadProgram(k.Binary); err == nil {
			binaries[k.Binary], roots = program.Units[0].Binary, append(roots, cacheFolders(program)...)
		}
	}
	holders := findHolders(ctx, binaries, roots, c.spool.Dir)
	for i, k := range kernels {
		switch files := holders[k.Binary]; {
		case !k.Wanted || k.Binary == "":
		case files == nil:
			kernels[i].Messages[0] += ". If the application caches compiled kernels, clear that cache and capture again"
		default:
			kernels[i].Messages[0] += ". If the application can build it again, remove " + shell.Join(files...) + " and capture again"
		}
	}
}

// cacheFolders returns the places in which a program may keep its binaries, the likeliest first.
func cacheFolders(program *spool.Launch) []string {
	variables := record.Settings{Env: program.Process.Environment}.AddedVariables()
	inHome := func(name string) string { return filepath.Join(variables["HOME"], name) }
	caches := cmp.Or(variables["XDG_CACHE_HOME"], inHome(".cache"))
	// darktable-cli uses the folders of darktable.
	name, _, _ := strings.Cut(strings.TrimSuffix(program.Program, filepath.Ext(program.Program)), "-")
	name = cmp.Or(name, program.Program)
	return []string{
		filepath.Join(caches, name), filepath.Join(cmp.Or(variables["XDG_DATA_HOME"], inHome(".local/share")), name), inHome("." + name),
		program.Process.Folder, caches, filepath.Dir(program.Process.Executable), cmp.Or(variables["TMPDIR"], "/tmp"),
	}
}

// findHolders returns, for each binary, the files under the roots that contain it, but no program or library that has
// it built in. It gives up on a root after two seconds, and passes over the folder skipped.
func findHolders(ctx context.Context, binaries map[string][]byte, roots []string, skipped string) map[string][]string {
	// A cache may add a header to a binary, or keep several in one file.
	const patience, mostOtherBytes = 2 * time.Second, 16 << 20
	var began time.Time
	holders, visited := map[string][]string{}, map[string]bool{skipped: true}
	visit := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil || time.Since(began) > patience:
			return fs.SkipAll
		case err != nil:
			return nil
		case entry.IsDir() && visited[path]:
			return fs.SkipDir
		case entry.IsDir():
			visited[path] = true
		}
		info, err := entry.Info()
		var contents []byte
		for name, binary := range binaries {
			if err != nil || !info.Mode().IsRegular() || len(binary) == 0 ||
				info.Size() < int64(len(binary)) || info.Size() > int64(len(binary)+mostOtherBytes) {
				continue
			}
			if contents == nil {
				contents, err = os.ReadFile(path)
			}
			builtIn := bytes.HasPrefix(contents, []byte(elf.ELFMAG)) && !bytes.HasPrefix(contents, binary)
			if !builtIn && bytes.Contains(contents, binary) {
				holders[name] = append(holders[name], path)
			}
		}
		return nil
	}
	for _, root := range roots {
		if root, err := filepath.EvalSymlinks(root); err == nil && len(holders) < len(binaries) {
			began = time.Now()
			_ = filepath.WalkDir(root, visit)
		}
	}
	return holders
}
