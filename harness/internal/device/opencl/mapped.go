package opencl

import (
	"encoding/binary"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/record"
)

var codeMapping = regexp.MustCompile(`(?m)^(\w+)-(\w+) ..x. \S+ \S+ \S+ +(/.*)$`)

// MappedCode lists the paths of the code that this process has mapped, in order. Only Linux tells them.
func MappedCode() []string {
	mappings, _ := os.ReadFile("/proc/self/maps")
	paths := map[string]bool{}
	for line := range strings.Lines(string(mappings)) {
		// Most mappings are not executable, and searching them all would take milliseconds.
		if !strings.Contains(line, "xp ") && !strings.Contains(line, "xs ") {
			continue
		}
		if mapping := codeMapping.FindStringSubmatch(line); mapping != nil {
			paths[mapping[3]] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// MappedLibraries lists the files behind MappedCode, other than the program itself. After Devices, these are the
// runtimes and their dependencies.
func MappedLibraries() (libraries []record.Library) {
	program, _ := os.Executable()
	for _, path := range MappedCode() {
		// Code that a compiler made in memory has a name, but no file.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && path != program {
			libraries = append(libraries, record.Library{Path: path})
		}
	}
	return libraries
}

// Library returns the file that holds the code of the device's runtime, or "". Only Linux tells it. Under cl_khr_icd,
// a platform starts with a pointer to its runtime's table of functions, of which clGetPlatformInfo is the second.
func (d Device) Library() string {
	// Reading through this file turns a bad pointer into an error, and not a crash.
	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return ""
	}
	defer memory.Close()
	var word [8]byte
	pointerAt := func(address uint64) uint64 {
		if _, err := memory.ReadAt(word[:], int64(address)); err != nil {
			return 0
		}
		return binary.NativeEndian.Uint64(word[:])
	}
	return fileOf(pointerAt(pointerAt(uint64(d.platform)) + uint64(len(word))))
}

// fileOf returns the file that holds the code at an address, or "".
func fileOf(function uint64) string {
	mappings, _ := os.ReadFile("/proc/self/maps")
	for _, mapping := range codeMapping.FindAllStringSubmatch(string(mappings), -1) {
		start, _ := strconv.ParseUint(mapping[1], 16, 64)
		end, _ := strconv.ParseUint(mapping[2], 16, 64)
		if start <= function && function < end {
			return mapping[3]
		}
	}
	return ""
}
