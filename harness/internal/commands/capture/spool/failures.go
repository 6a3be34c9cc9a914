package spool

import (
	"os"
	"path/filepath"
	"strings"
)

// A Build is a program that did not build.
type Build struct {
	File string
	// Unfinished is set if the process ended while the compiler ran.
	Unfinished bool
}

// FailedBuilds returns each program that did not build once.
func (s Spool) FailedBuilds() (builds []Build) {
	seen := map[string]bool{}
	for _, ending := range []string{".failed", ".building"} {
		for _, file := range s.files("", ending) {
			if key, _, _ := strings.Cut(filepath.Base(file), "."); !seen[key] {
				seen[key], builds = true, append(builds, Build{file, ending == ".building"})
			}
		}
	}
	return builds
}

// ReadProgram reads a Build's file, or a Kernel's Binary. The Launch has only a program, and where that was used.
func ReadProgram(file string) (*Launch, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	r, err := parseProgram(data)
	return r.Launch, err
}

// files returns the paths of the spool's files whose names have this beginning and ending, sorted.
func (s Spool) files(beginning, ending string) (paths []string) {
	entries, _ := os.ReadDir(s.Dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), beginning) && strings.HasSuffix(entry.Name(), ending) {
			paths = append(paths, filepath.Join(s.Dir, entry.Name()))
		}
	}
	return paths
}
