package cache

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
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
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, dataErr := file.Write(data)
	_, trailerErr := file.Write(binary.LittleEndian.AppendUint32(digest, crc32.ChecksumIEEE(data)))
	if err := cmp.Or(dataErr, trailerErr, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
