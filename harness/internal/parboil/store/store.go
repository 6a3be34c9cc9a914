// Package store keeps Parboil's sets in the cache folder, and brings them there.
//
// The folder is laid out as a mirror: <benchmark>/<set>/<path>, and the archive at the top.
// Whatever has not passed its checksum yet stays under .partial.
package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/fileio/lock"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/parboil/download"
	"clsuite/internal/signals"
)

const (
	partialDir = ".partial"
	// receiptName is the file, beside input/, that lists what the archive held of a set.
	receiptName = "checksums.json"
)

// UnknownSize is the size of a download that the catalogue does not give.
const UnknownSize = -1

// ErrNotCached is Verify's error for a set of which nothing is there.
var ErrNotCached = errors.New("not in the cache")

// A Store is a cache folder, and the ways of filling it.
type Store struct {
	// Progress is called at each download's start, with its size or UnknownSize. The function that it returns is then
	// called with the bytes that are done.
	Progress func(name string, size int64) (advance func(done int64), end func())

	dir       string
	catalogue *catalogue.Catalogue
	say       func(format string, args ...any)
	client    *download.Client
	// stalled holds the mirrors that have timed out.
	stalled map[string]bool
}

// New returns the store in dir, which need not exist yet. It tells what it is doing through say.
func New(dir string, c *catalogue.Catalogue, say func(format string, args ...any)) *Store {
	unheard := func(string, int64) (func(int64), func()) { return func(int64) {}, func() {} }
	return &Store{Progress: unheard, dir: dir, catalogue: c, say: say, client: download.NewClient(), stalled: map[string]bool{}}
}

// Dir returns the cache folder.
func (s *Store) Dir() string { return s.dir }

// Path returns the folder that holds a set once it is cached.
func (s *Store) Path(set *catalogue.Set) string { return filepath.Join(s.dir, set.ID()) }

func (s *Store) partial(path string) string { return filepath.Join(s.dir, partialDir, path) }

// Size returns the bytes that a set takes in the cache, and whether all its files are there. It
// reads none of them.
func (s *Store) Size(set *catalogue.Set) (bytes int64, cached bool) {
	files, err := s.contents(set)
	for _, file := range files {
		info, err := os.Stat(filepath.Join(s.Path(set), file.Path))
		if err != nil {
			return 0, false
		}
		bytes += info.Size()
	}
	return bytes, err == nil
}

// Verify checks every file of a cached set, and names the first that is missing or damaged.
func (s *Store) Verify(set *catalogue.Set) error {
	if _, err := os.Stat(s.Path(set)); err != nil {
		return ErrNotCached
	}
	files, err := s.contents(set)
	if err != nil {
		return err
	}
	if err := check(s.Path(set), files...); err != nil {
		return fmt.Errorf("in %s, %w", s.Path(set), err)
	}
	return nil
}

// VerifyArchive checks the cached archive.
func (s *Store) VerifyArchive() error {
	if _, err := os.Stat(s.archivePath()); err != nil {
		return ErrNotCached
	}
	return check(s.dir, s.catalogue.Archive.File)
}

func (s *Store) archivePath() string { return filepath.Join(s.dir, s.catalogue.Archive.Path) }

// check tells what is wrong with the first bad one of a folder's files.
func check(folder string, files ...catalogue.File) error {
	for _, file := range files {
		if err := file.Check(filepath.Join(folder, file.Path)); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is missing", file.Path)
		} else if err != nil {
			return fmt.Errorf("%s is damaged: %w", file.Path, err)
		}
	}
	return nil
}

// contents returns the files that a cached set must have: those on its receipt if it came out of
// the archive, and else the catalogue's.
func (s *Store) contents(set *catalogue.Set) ([]catalogue.File, error) {
	path := filepath.Join(s.Path(set), receiptName)
	var files []catalogue.File
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &files)
	}
	outside := func(file catalogue.File) bool { return !filepath.IsLocal(file.Path) }
	switch {
	case err == nil && len(files) > 0 && !slices.ContainsFunc(files, outside):
		return files, nil
	case set.HasChecksums():
		return set.Files, nil
	}
	return nil, fmt.Errorf("%s is missing or damaged", path)
}

// lock waits until no other process is filling the store. Readers need no lock, since they verify
// what they find and files arrive by renaming.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	if err = os.MkdirAll(s.partial(""), 0o777); err == nil {
		unlock, err = lock.Exclusive(ctx, s.partial("lock"), func() { s.say("waiting for another process that is fetching into %s", s.dir) })
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("cannot write to the cache (SUITE_CACHE chooses another folder): %w", err)
	}
	// Whoever fills the store has scratch folders to remove.
	release, unlockFile := signals.Hold(), unlock
	return func() { unlockFile(); release() }, nil
}

// admit moves checked files of a set from the folder where they were gathered into the cache.
func (s *Store) admit(set *catalogue.Set, gathered string, files []catalogue.File) error {
	for _, file := range files {
		target := filepath.Join(s.Path(set), file.Path)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(gathered, file.Path), target); err != nil {
			return err
		}
	}
	return os.RemoveAll(s.partial(set.ID()))
}
