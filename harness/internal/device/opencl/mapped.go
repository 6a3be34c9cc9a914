package opencl

import (
	"maps"
	"os"
	"regexp"
	"slices"

	"clsuite/harness/internal/record"
)

var codeMapping = regexp.MustCompile(`(?m)^\S+ ..x. \S+ \S+ \S+ +(/.*)$`)

// MappedLibraries lists the files whose code this process has mapped, other than the program itself.
// After Devices, those are the runtimes and all that they need. Only Linux tells them.
func MappedLibraries() (libraries []record.Library) {
	mappings, _ := os.ReadFile("/proc/self/maps")
	program, _ := os.Executable()
	paths := map[string]bool{}
	for _, mapping := range codeMapping.FindAllSubmatch(mappings, -1) {
		paths[string(mapping[1])] = true
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		// Code that a compiler made in memory has a name, but no file.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && path != program {
			libraries = append(libraries, record.Library{Path: path})
		}
	}
	return libraries
}
