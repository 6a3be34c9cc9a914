// Package atomicfile writes files so that a reader, a full disk or a kill meets either the old
// contents or the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

const usualMode = 0o644

// Write replaces the file at path, or the one that a link there leads to.
func Write(path string, data []byte) error {
	path = Target(path)
	err := writeUnnamed(path, data)
	if errors.Is(err, errors.ErrUnsupported) {
		err = maybe.WriteFile(path, data, usualMode)
	}
	return cause(err)
}

// Check makes the folder of path, and finds out whether size bytes could be written there. It leaves
// an earlier file untouched.
func Check(path string, size int) error {
	path = Target(path)
	if err := replaceable(path); err != nil {
		return cause(err)
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	trial, err := openUnnamed(folder)
	if err != nil {
		if trial, err = os.CreateTemp(folder, ".suite-*"); err != nil {
			return cause(err)
		}
		defer os.Remove(trial.Name())
	}
	defer trial.Close()
	_, err = trial.Write(make([]byte, size))
	return cause(err)
}

// Target returns the file that writing to path replaces.
func Target(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// replaceable respects a file that was made read-only, which renaming would not.
func replaceable(path string) error {
	info, err := os.Stat(path)
	_, name := filepath.Split(path)
	switch {
	case name == "" || err == nil && !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// cause drops the name of a temporary file, which would only puzzle the user.
func cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
