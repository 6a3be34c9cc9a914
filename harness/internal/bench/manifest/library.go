package manifest

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/internal/format/charset"
	"clsuite/internal/format/tomlfile"
	"clsuite/internal/suggest"
)

// MaxTextBytes is the limit for a manifest, and for a program with its includes.
const MaxTextBytes = 4 << 20

// A Library is the benchmarks that a command can name: the built-in ones, and those in the user's
// folders, which take precedence.
type Library struct {
	builtin    fs.FS
	roots      []string
	benchmarks map[string]*Benchmark
	// revisions holds those of the built-in host drivers.
	revisions map[string]int
	// headerFolders are where the compiler would look for an include that the library lacks.
	headerFolders []string
	// buildOptions are the user's, whose -D may name a header.
	buildOptions string
}

// A Benchmark is a manifest and the place it came from.
type Benchmark struct {
	*Manifest
	// Dir is the folder on disk, or "" for a built-in benchmark.
	Dir string
	// ScriptOnDisk is the script of the manifest in Dir. It is kept apart from the Manifest, which a replay takes
	// from a baseline's archive, because an archive is data and must not choose a command.
	ScriptOnDisk []string

	library  *Library
	manifest location
}

// A location is a file among the built-in ones or, if disk is set, on disk. name is its path from
// the root of the benchmarks.
type location struct{ name, disk string }

func (l location) String() string {
	if l.disk != "" {
		return l.disk
	}
	return l.name
}

// Discover reads the manifests of the built-in benchmarks and of the folders in each root.
func Discover(builtin fs.FS, roots []string) (*Library, error) {
	l := &Library{builtin: builtin, benchmarks: map[string]*Benchmark{}, revisions: map[string]int{}}
	names, err := fs.Glob(builtin, "*/"+FileName)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		b, err := l.load(location{name: name})
		if err != nil {
			return nil, err
		}
		if l.benchmarks[b.Name] = b; !b.IsDeclarative() {
			l.revisions[b.Name] = b.Revision
		}
	}
	for _, root := range roots {
		if err := l.addRoot(root); err != nil {
			return nil, fmt.Errorf("--benchmarks: %w", err)
		}
	}
	return l, nil
}

func (l *Library) addRoot(root string) error {
	root, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(root)
	if err != nil {
		return err
	}
	l.roots = append(l.roots, root)
	dirs := []string{root}
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(root, entry.Name()))
	}
	for _, dir := range dirs {
		if !IsBenchmark(dir) {
			continue
		}
		b, err := l.open(dir)
		if err != nil {
			return err
		}
		if other := l.benchmarks[b.Name]; other != nil && other.Dir != "" && other.Dir != b.Dir {
			return fmt.Errorf("%s and %s are both named %q", other.Dir, b.Dir, b.Name)
		}
		l.benchmarks[b.Name] = b
	}
	return nil
}

// IsBenchmark reports whether a folder has a manifest.
func IsBenchmark(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, FileName))
	return err == nil
}

// Roots returns the user's folders, as absolute paths.
func (l *Library) Roots() []string { return l.roots }

// All returns the benchmarks, sorted by name.
func (l *Library) All() []*Benchmark {
	return slices.SortedFunc(maps.Values(l.benchmarks), func(a, b *Benchmark) int { return strings.Compare(a.Name, b.Name) })
}

// Find returns the benchmark with a name or, failing that, the one in that folder.
func (l *Library) Find(nameOrDir string) (*Benchmark, error) {
	name, unknown := suggest.Match("benchmark", nameOrDir, slices.Collect(maps.Keys(l.benchmarks)))
	if unknown == nil {
		return l.benchmarks[name], nil
	}
	if _, err := os.Stat(nameOrDir); err != nil && filepath.Base(nameOrDir) == nameOrDir {
		return nil, unknown
	}
	dir, err := filepath.Abs(nameOrDir)
	if err != nil {
		return nil, err
	}
	if filepath.Base(dir) == FileName {
		dir = filepath.Dir(dir)
	}
	if !IsBenchmark(dir) {
		return nil, fmt.Errorf(`%s is not a folder with a %s: "suite new DIR" writes one to start from`, dir, FileName)
	}
	return l.open(dir)
}

// FindNearby is Find for the name in a case's id, which says nothing of a folder. A benchmark that is
// not known is looked for in the working directory, and up to two levels below it.
func (l *Library) FindNearby(name string) (*Benchmark, error) {
	known, unknown := suggest.Match("benchmark", name, slices.Collect(maps.Keys(l.benchmarks)))
	if unknown == nil {
		return l.benchmarks[known], nil
	}
	for _, pattern := range []string{"", "*/", "*/*/"} {
		files, _ := filepath.Glob(pattern + FileName)
		var found []*Benchmark
		for _, file := range files {
			if b, err := l.Find("./" + file); err == nil && strings.EqualFold(b.Name, name) {
				found = append(found, b)
			} else if err != nil && filepath.Dir(file) == name {
				return nil, err
			}
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("%s and %s are both named %q: give one of them to --benchmarks", found[0].Dir, found[1].Dir, name)
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	return nil, fmt.Errorf("%w; --benchmarks adds a folder", unknown)
}

func (l *Library) open(dir string) (*Benchmark, error) {
	return l.load(location{name: path.Join(filepath.Base(dir), FileName), disk: filepath.Join(dir, FileName)})
}

func (l *Library) load(file location) (*Benchmark, error) {
	text, err := l.readManifest(file)
	if err != nil {
		return nil, err
	}
	m, err := Parse(text)
	if err != nil {
		return nil, err
	}
	b := &Benchmark{Manifest: m, library: l, manifest: file}
	if file.disk != "" {
		b.Dir, b.ScriptOnDisk = filepath.Dir(file.disk), m.Script
		// A copy under another folder's name still falls back on the built-in benchmark's files.
		b.manifest.name = path.Join(m.Name, FileName)
	}
	return b, nil
}

// CheckRevision refuses a copy of a built-in benchmark whose kernels no longer fit the host driver.
func (b *Benchmark) CheckRevision() error {
	current := b.library.revisions[b.Name]
	if b.IsDeclarative() || b.Revision >= current {
		return nil
	}
	return b.Origin.Errorf(nil, "these kernels are written for revision %d of the host driver of %s, and this "+
		"suite has revision %d. To upgrade, copy benchmarks/%[2]s from this release (and benchmarks/blocks, if you "+
		"keep a copy of it), and make your edits there again. See CHANGELOG.md", b.Revision, b.Name, current)
}

// File returns the manifest's path, for messages.
func (b *Benchmark) File() string { return b.manifest.String() }

func (l *Library) readManifest(file location) (tomlfile.File, error) {
	if file.disk != "" {
		return tomlfile.Read(file.disk)
	}
	text, err := l.read(file)
	return tomlfile.File{Name: file.name, Text: text}, err
}

func (l *Library) openFile(file location) (fs.File, error) {
	if file.disk == "" {
		return l.builtin.Open(file.name)
	}
	return os.Open(file.disk)
}

// read returns a file's text.
func (l *Library) read(file location) (string, error) {
	source, err := l.openFile(file)
	if err != nil {
		return "", err
	}
	defer source.Close()
	text, err := io.ReadAll(io.LimitReader(charset.Decode(source), MaxTextBytes+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	if len(text) > MaxTextBytes {
		return "", fmt.Errorf("%s: past the limit of %d MiB", file, MaxTextBytes>>20)
	}
	return string(text), nil
}
