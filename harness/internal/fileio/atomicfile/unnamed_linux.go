package atomicfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// openUnnamed makes a file that vanishes with the process, however that ends.
func openUnnamed(folder string) (*os.File, error) {
	return os.OpenFile(folder, os.O_WRONLY|unix.O_TMPFILE, usualMode)
}

// replaceUnnamed gives the new contents a name only once they are whole. It returns
// ErrUnsupported where the ordinary way may still work.
func replaceUnnamed(path string, fill func(*os.File) error) error {
	file, err := openUnnamed(filepath.Dir(path))
	if err != nil {
		return errors.ErrUnsupported
	}
	defer file.Close()
	keepMode(file, path)
	if err := fill(file); err != nil {
		return err
	}
	// link() cannot replace a file, so the contents get a temporary name and are then renamed. That name is always the
	// same, so the next write removes whatever a kill between the two calls has left.
	passing := filepath.Join(filepath.Dir(path), fmt.Sprintf(".suite-%08x", crc32.ChecksumIEEE([]byte(filepath.Base(path)))))
	_ = os.Remove(passing)
	if unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, passing, unix.AT_SYMLINK_FOLLOW) != nil {
		return errors.ErrUnsupported
	}
	if os.Rename(passing, path) != nil {
		_ = os.Remove(passing)
		return errors.ErrUnsupported
	}
	return nil
}
