package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

var unsafeInName = regexp.MustCompile(`^\.|[^\pL\pN_.-]`)

// FileName names a device's result after its host too, so that many hosts can share a folder. Characters
// that are unsafe in a name are escaped as in a URL, so no two hosts get the same one.
func FileName(host string, index int) string {
	escape := func(text string) string { return "%" + strings.ReplaceAll(fmt.Sprintf("% X", text), " ", "%") }
	return fmt.Sprintf("%s-%d.json", unsafeInName.ReplaceAllStringFunc(cmp.Or(host, "host"), escape), index)
}

// Contents is what some files and folders hold, sorted by kind.
type Contents[T any] struct {
	// Results has what was kept of each result.
	Results []T
	// Unread are the .json files that are damaged results or no results at all, and the sub-folders that
	// could not be listed.
	Unread  []Unread
	rosters []string
}

// Rosters reads the rosters of the folders, and of all the folders below them.
func (c *Contents[T]) Rosters() (rosters []*Roster, err error) {
	for _, path := range c.rosters {
		roster, err := ReadRoster(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		rosters = append(rosters, roster)
	}
	return rosters, nil
}

// Scan reads the results that paths name: files, and the .json files anywhere in folders. It holds only a few
// in memory at once, and returns what keep makes of each. A file that was named must be a result, while one
// that was found in a folder may be anything.
func Scan[T any](paths []string, keep func(path string, r *Result) T) (*Contents[T], error) {
	found, err := list(paths)
	if err != nil {
		return nil, err
	}
	files := found.files
	const mostReaders = 8
	kept, faults := make([]T, len(files)), make([]error, len(files))
	var next atomic.Int64
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostReaders) {
		readers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				var result *Result
				if result, faults[i] = Read(files[i]); result != nil {
					kept[i] = keep(files[i], result)
				}
			}
		})
	}
	readers.Wait()
	contents := &Contents[T]{Unread: found.unlisted, rosters: found.rosters}
	for i, file := range files {
		switch {
		case faults[i] == nil:
			contents.Results = append(contents.Results, kept[i])
		case slices.Contains(paths, file):
			return nil, faults[i]
		default:
			contents.Unread = append(contents.Unread, Unread{Path: file, Err: faults[i]})
		}
	}
	return contents, nil
}

// Newest returns the result, whole or damaged, that was last written directly in a folder, or "". It leaves
// out the files for which skip is true.
func Newest(folder string, skip func(path string) bool) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	var files []os.FileInfo
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && mayBeResult(path) && !skip(path) {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, info := range slices.Backward(files) {
		path := filepath.Join(folder, info.Name())
		if _, err := Read(path); err == nil || (Unread{Path: path, Err: err}).Damaged() {
			return path, nil
		}
	}
	return "", nil
}

// isHidden is true also of the ._ files that macOS puts beside others.
func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func mayBeResult(path string) bool {
	return !isHidden(path) && strings.EqualFold(filepath.Ext(path), ".json")
}

// A tree is what lies under some paths. It has each file and folder once, however many links lead to it.
type tree struct {
	files, rosters []string
	unlisted       []Unread
	seen           map[string]bool
}

// list finds the files that may be results, and the rosters.
func list(paths []string) (*tree, error) {
	t := &tree{seen: map[string]bool{}}
	for _, named := range paths {
		info, err := os.Stat(named)
		switch {
		case err != nil, !t.isNew(named):
		case info.IsDir():
			err = t.walk(named)
		default:
			t.files = append(t.files, named)
		}
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *tree) isNew(path string) bool {
	target, _ := filepath.EvalSymlinks(path)
	target, _ = filepath.Abs(cmp.Or(target, path))
	known := t.seen[target]
	t.seen[target] = true
	return !known
}

func (t *tree) walk(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case isHidden(path):
			continue
		case err != nil && mayBeResult(path):
			// The error is reported later, when the file is read.
			t.files, err = append(t.files, path), nil
		case err != nil:
		case info.IsDir():
			if t.isNew(path) {
				err = t.walk(path)
			}
		case entry.Name() == RosterName:
			t.rosters = append(t.rosters, path)
		case info.Mode().IsRegular() && mayBeResult(path) && t.isNew(path):
			t.files = append(t.files, path)
		}
		if err != nil {
			t.unlisted = append(t.unlisted, Unread{Path: path, Err: err, Folder: true})
		}
	}
	return err
}
