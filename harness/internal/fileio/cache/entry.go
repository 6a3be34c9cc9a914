package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"clsuite/harness/internal/fileio/atomicfile"
)

// An entry is the data, then the key's digest, then the data's CRC.
const trailerSize = sha256.Size + crc32.Size

// readEntry returns the data at path if it was made for this key and is undamaged.
func readEntry(path string, key Key) (data []byte, ok bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	size, err := file.Seek(-trailerSize, io.SeekEnd)
	if err != nil {
		return nil, false
	}
	trailer := make([]byte, trailerSize)
	if _, err := io.ReadFull(file, trailer); err != nil {
		return nil, false
	}
	if digest, err := key.digest(); err != nil || !bytes.HasPrefix(trailer, digest) {
		return nil, false
	}
	data = make([]byte, size)
	_, err = file.ReadAt(data, 0)
	return data, err == nil && crc32.ChecksumIEEE(data) == binary.LittleEndian.Uint32(trailer[sha256.Size:])
}

// writeEntry does not wait for the disk, since readEntry refuses what a power cut leaves.
func writeEntry(path string, key Key, data []byte) error {
	digest, err := key.digest()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	trailer := binary.LittleEndian.AppendUint32(digest, crc32.ChecksumIEEE(data))
	return atomicfile.Stream(path, func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(data), bytes.NewReader(trailer)))
		return err
	})
}
