package execute

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/device/opencl"
)

// On a CPU, PoCL compiles a kernel at its launch, and loads it from its cache as PROGRAM/KERNEL/SHAPE/KERNEL.so.
// SHAPE is such as 64-1-1-goffs0-smallgrid. Those files are the code that runs. The program's binary is not: it
// takes seconds to make, and holds whatever else the cache has.

func (s *Session) onPoCLCPU() bool {
	return s.Device.Platform == "Portable Computing Language" && s.Device.Type == "cpu"
}

// FindKernelFiles is called before the first execution, and what it returns is called after it.
func (s *Session) FindKernelFiles() (after func()) {
	if !s.onPoCLCPU() {
		return func() {}
	}
	before := opencl.MappedCode()
	return func() {
		mapped, key := opencl.MappedCode(), s.BuildKey()
		// If an earlier case of this process loaded all the files, nothing new is mapped, and the remembered folder is
		// used.
		if folder := programFolder(s.usages, before, mapped); folder != "" {
			s.open.programFolders[key] = folder
		}
		s.kernelFiles = launchedFiles(s.usages, s.open.programFolders[key], before, mapped)
	}
}

// KernelFiles lists the shared libraries that PoCL ran in the first execution, if all of them are known.
func (s *Session) KernelFiles() []string { return s.kernelFiles }

// programFolder returns the folder from which kernels with these names were newly loaded, if there is just one.
func programFolder(usages []usage, before, mapped []string) string {
	var folders []string
	for _, path := range mapped {
		named := func(u usage) bool { return filepath.Base(path) == u.Name+".so" }
		if slices.ContainsFunc(usages, named) && !slices.Contains(before, path) {
			folders = append(folders, filepath.Dir(filepath.Dir(filepath.Dir(path))))
		}
	}
	if folders = slices.Compact(folders); len(folders) != 1 {
		return ""
	}
	return folders[0]
}

// launchedFiles returns nil if a launch has no file, or could have run any of several.
func launchedFiles(usages []usage, folder string, before, mapped []string) (files []string) {
	for _, u := range usages {
		for shape := range u.shapes {
			prefix := folder + "/" + u.Name + "/"
			if shape[0] > 0 {
				prefix += fmt.Sprintf("%d-%d-%d", shape[0], shape[1], shape[2])
			}
			fitting := slices.DeleteFunc(slices.Clone(mapped), func(path string) bool {
				rest, fits := strings.CutPrefix(path, prefix)
				return !fits || shape[0] > 0 && strings.IndexAny(rest, "-/") != 0
			})
			old := slices.ContainsFunc(fitting, func(path string) bool { return slices.Contains(before, path) })
			if folder == "" || len(fitting) == 0 || len(fitting) > 1 && old {
				return nil
			}
			files = append(files, fitting...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// hashOfLibraries is "" if there are none, or one cannot be read.
func hashOfLibraries(paths []string) string {
	var hashes []string
	for _, path := range paths {
		library, _ := os.ReadFile(path)
		hashes = append(hashes, hashOfELF(library))
	}
	if len(hashes) == 0 || slices.Contains(hashes, "") {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, hashes)))
}
