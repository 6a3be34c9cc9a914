package catalogue

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrWrongBytes is what Check's error wraps when a file has other contents than it should.
var ErrWrongBytes = errors.New("wrong bytes")

// Check returns an error unless the file at path has f's size and checksum.
func (f File) Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("not a regular file")
	}
	if err := f.CheckSize(info.Size()); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != f.SHA256 {
		return fmt.Errorf("%w: the SHA-256 checksum is %s, but should be %s", ErrWrongBytes, sum, f.SHA256)
	}
	return nil
}

// CheckSize returns an error if f's size is known, and is not size.
func (f File) CheckSize(size int64) error {
	if f.Size > 0 && size != f.Size {
		return fmt.Errorf("%w: the checksum is that of %d bytes, but there are %d", ErrWrongBytes, f.Size, size)
	}
	return nil
}
