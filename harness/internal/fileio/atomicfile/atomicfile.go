// Package atomicfile writes files so that a reader, a full disk or a kill meets either the old
// contents or the new.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const usualMode = 0o644

// Write replaces the file at path, or the one that a link there leads to.
func Write(path string, data []byte) error {
	return replace(path, func(file *os.File) error {
		_, err := file.Write(data)
		return cmp.Or(err, file.Sync())
	})
}

// Copy is Write with the contents and the permissions of another file.
func Copy(from, to string) error {
	return replace(to, func(file *os.File) error {
		source, err := os.Open(from)
		if err != nil {
			return err
		}
		defer source.Close()
		keepMode(file, from)
		_, err = io.Copy(file, source)
		return cmp.Or(err, file.Sync())
	})
}

// Stream is Write for large contents that can be made again. It does not wait for the disk, so a
// power cut may leave the file short. write may be called twice.
func Stream(path string, write func(io.Writer) error) error {
	return replace(path, func(file *os.File) error {
		buffered := bufio.NewWriter(file)
		return cmp.Or(write(buffered), buffered.Flush())
	})
}

func replace(path string, fill func(*os.File) error) error {
	path = Target(path)
	err := replaceUnnamed(path, fill)
	if errors.Is(err, errors.ErrUnsupported) {
		err = replaceNamed(path, fill)
	}
	return cause(err)
}

// replaceNamed works everywhere, but a kill leaves its temporary file behind.
func replaceNamed(path string, fill func(*os.File) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	// Some file systems have no permissions.
	_ = file.Chmod(usualMode)
	keepMode(file, path)
	if err := cmp.Or(fill(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func keepMode(file *os.File, replaced string) {
	if old, err := os.Stat(replaced); err == nil {
		_ = file.Chmod(old.Mode().Perm())
	}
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

// Target returns the file that writing to path replaces, or makes where a link leads to none yet.
func Target(path string) string {
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		return target
	}
	link, notLink := os.Readlink(path)
	if notLink != nil || !errors.Is(err, fs.ErrNotExist) {
		return path
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(Target(filepath.Dir(path)), link)
	}
	return Target(link)
}

// replaceable refuses a read-only file, which a rename would replace regardless.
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
