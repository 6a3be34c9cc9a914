package record

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// A Loaded is what was kept of one file, or why it could not be read.
type Loaded[T any] struct {
	Path string
	Kept T
	Err  error
}

// ReadAll reads the results that paths name: files, and the .json files anywhere in folders. It holds
// only a few in memory at once, and returns what keep makes of each. A file that was named must be a
// result. One that was found in a folder may be anything, and its Loaded has the error.
func ReadAll[T any](paths []string, keep func(path string, r *Result) T) ([]Loaded[T], error) {
	var loaded []Loaded[T]
	named, seen := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files := []string{path}
		if named[path] = true; info.IsDir() {
			if files, err = jsonFiles(path); err != nil {
				return nil, err
			}
		}
		for _, file := range files {
			if same, _ := filepath.Abs(file); !seen[same] {
				seen[same], loaded = true, append(loaded, Loaded[T]{Path: file})
			}
		}
	}
	const mostReaders = 8
	var next atomic.Int64
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostReaders) {
		readers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(loaded)); i = next.Add(1) - 1 {
				var result *Result
				if result, loaded[i].Err = Read(loaded[i].Path); result != nil {
					loaded[i].Kept = keep(loaded[i].Path, result)
				}
			}
		})
	}
	readers.Wait()
	for _, file := range loaded {
		if file.Err != nil && named[file.Path] {
			return nil, file.Err
		}
	}
	return loaded, nil
}

// jsonFiles leaves out what is hidden, such as the ._ files that macOS puts beside others.
func jsonFiles(folder string) (files []string, err error) {
	// The separator makes WalkDir follow a folder that is a link.
	root := filepath.Clean(folder) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != root && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case err == nil && !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".json"):
			files = append(files, path)
		}
		return err
	})
	return files, err
}
