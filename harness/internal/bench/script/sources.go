package script

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/fileio/cache"
	"clsuite/harness/internal/fileio/target"
)

const (
	// MaxFiles is the most files and folders that are watched for changes. Past that, nothing is cached.
	MaxFiles = 5000
	// A larger file is known by its size and its time, since every round would have to read it.
	maxHashedBytes = 16 << 20
)

// Sources are the files that decide what a command gives. Installed packages are not among them.
type Sources struct {
	// Key covers the command, and each file that it may import or read.
	Key cache.Key
	// Complete is false if the folder is past MaxFiles, so that the key may miss a change.
	Complete bool
	// CodeSHA256 covers only the command and its code, and is the same wherever the folder lies.
	CodeSHA256 string
}

// Sources looks through the command's folder. kernels are the paths of the kernels under test. An edit to one
// of those keeps the cached answers, unless the command's code names that file.
func (c Command) Sources(kernels []string) Sources {
	l := &listing{sizes: map[string]int64{}}
	l.addFolder(c.Folder)
	for i, word := range c.Words {
		// The program is mostly an interpreter, beside which lies nothing of the user's.
		if i > 0 || strings.HasPrefix(word, "..") {
			l.addNamed(c.locate(word))
		}
	}
	code := c.code(l, kernels)
	var key strings.Builder
	fmt.Fprintf(&key, "script %q %q %s", c.Words, c.Folder, stamp(c.program()))
	s := Sources{Complete: l.visited <= MaxFiles}
	for _, path := range slices.Sorted(maps.Keys(l.sizes)) {
		switch {
		case slices.Contains(kernels, path) && !c.names(path, code):
		case l.sizes[path] > maxHashedBytes:
			key.WriteString(stamp(path))
		default:
			s.Key.Files = append(s.Key.Files, path)
		}
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", c.Words)
	for _, path := range slices.Sorted(maps.Keys(code)) {
		fmt.Fprintf(sum, "%q", bytes.ReplaceAll(code[path], []byte("\r\n"), []byte("\n")))
	}
	s.Key.Name, s.CodeSHA256 = key.String(), fmt.Sprintf("%x", sum.Sum(nil))
	return s
}

func (c Command) locate(word string) string {
	if filepath.IsAbs(word) {
		return filepath.Clean(word)
	}
	return filepath.Join(c.Folder, word)
}

func (c Command) program() string {
	if name := c.Words[0]; filepath.Base(name) != name {
		return c.locate(name)
	}
	path, _ := exec.LookPath(c.Words[0])
	return path
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
}

// code returns the texts of the files that the command names, and of those in the same language that they name
// in turn, as an import does.
func (c Command) code(l *listing, kernels []string) map[string][]byte {
	var waiting []string
	for path := range l.sizes {
		if slices.ContainsFunc(c.Words, func(word string) bool { return c.locate(word) == path || word == module(path) }) {
			waiting = append(waiting, path)
		}
	}
	texts := map[string][]byte{}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		path := waiting[0]
		if _, done := texts[path]; done || l.sizes[path] > maxHashedBytes || slices.Contains(kernels, path) {
			continue
		}
		// A file that cannot be read fails the command too, with a better message.
		texts[path], _ = os.ReadFile(path)
		words := map[string]bool{}
		for _, word := range moduleName.FindAll(texts[path], -1) {
			words[string(word)] = true
		}
		for other := range l.sizes {
			if filepath.Ext(other) == filepath.Ext(path) && words[module(other)] {
				waiting = append(waiting, other)
			}
		}
	}
	return texts
}

var moduleName = regexp.MustCompile(`[\w-]+`)

// module returns the name by which a file is imported.
func module(path string) string {
	if filepath.Base(path) == "__init__.py" {
		return filepath.Base(filepath.Dir(path))
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// names reports whether the command or its code holds a file's name.
func (c Command) names(path string, code map[string][]byte) bool {
	texts := append(slices.Collect(maps.Values(code)), []byte(c.String()))
	return slices.ContainsFunc(texts, func(text []byte) bool { return bytes.Contains(text, []byte(filepath.Base(path))) })
}

// A listing has the size of each file, by its path. It follows links, as an import does.
type listing struct {
	sizes   map[string]int64
	visited int
}

func (l *listing) addFolder(folder string) {
	entries, _ := os.ReadDir(folder)
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == "pyvenv.cfg" }) {
		return
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		if strings.HasPrefix(name, ".") || name == "__pycache__" {
			continue
		}
		if l.visited++; l.visited > MaxFiles {
			return
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			l.addFolder(path)
		} else {
			l.addFile(path)
		}
	}
}

// addNamed adds a file that the command names, with those of its language beside it. It may lie in another folder.
func (l *listing) addNamed(path string) {
	if !l.addFile(path) {
		return
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if other := filepath.Join(filepath.Dir(path), entry.Name()); filepath.Ext(other) == filepath.Ext(path) {
			l.addFile(other)
		}
	}
}

func (l *listing) addFile(path string) (added bool) {
	info, err := os.Stat(path)
	if added = err == nil && info.Mode().IsRegular() && !isOutput(path); added {
		l.sizes[path] = info.Size()
	}
	return added
}

// isOutput knows the files that change from round to round where the suite is run in the benchmark's own folder:
// a log, a result and the archive of its kernels.
func isOutput(path string) bool {
	name := strings.TrimSuffix(path, ".previous")
	return strings.HasSuffix(name, ".log") || strings.HasSuffix(name, "kernels.tgz") ||
		strings.HasSuffix(name, ".json") && target.ByStart("a result", `\s*\{\s*"format":\s*\d+,\s*"suite_version"`)(path) == nil
}
