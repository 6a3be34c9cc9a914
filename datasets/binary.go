package datasets

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/dustin/go-humanize"
)

const maxBinaryBytes = 64 << 30

// Binary reads a file of little-endian numbers, with errors that name the file.
type Binary struct {
	file *os.File
	left int64
}

// OpenBinary opens a regular file of up to 64 GiB for Read. The caller defers Close.
func OpenBinary(path string) (*Binary, error) {
	file, size, err := openRegular(path, maxBinaryBytes)
	if err != nil {
		return nil, err
	}
	return &Binary{file: file, left: size}, nil
}

// Read returns the next count values. what is their name in errors. A count that the file cannot hold is refused before
// anything is allocated.
func Read[T ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64](
	b *Binary, count int, what string,
) ([]T, error) {
	size := int64(unsafe.Sizeof(T(0)))
	if count < 0 || int64(count) > b.left/size {
		return nil, b.Errorf("too short for %s: %d values of %d bytes are due, but %d bytes are left", what, uint64(count), size, b.left)
	}
	values := make([]T, count)
	// Every supported host is little-endian, so the file's bytes are the values.
	raw := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), int64(count)*size)
	if _, err := io.ReadFull(b.file, raw); err != nil {
		return nil, b.Errorf("reading %s: %w", what, err)
	}
	b.left -= int64(len(raw))
	return values, nil
}

// End returns an error if the file holds more than has been read.
func (b *Binary) End() error {
	if b.left > 0 {
		return b.Errorf("%d bytes follow the end of the data", b.left)
	}
	return nil
}

// Errorf returns an error that names the file.
func (b *Binary) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", b.file.Name(), fmt.Errorf(format, args...))
}

// Close closes the file.
func (b *Binary) Close() { _ = b.file.Close() }

// Write writes numbers, and slices of numbers, little-endian and one after another.
func Write(w io.Writer, parts ...any) error {
	for _, part := range parts {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}

// openRegular refuses pipes and devices before opening them, since that could block.
func openRegular(path string, limit int64) (*os.File, int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, err
	case !info.Mode().IsRegular():
		return nil, 0, fmt.Errorf("%s: not a regular file", path)
	case info.Size() > limit:
		return nil, 0, fmt.Errorf("%s: its %s are past the limit of %s", path,
			humanize.IBytes(uint64(info.Size())), humanize.IBytes(uint64(limit)))
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}
