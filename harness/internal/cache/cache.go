// Package cache keeps what is slow to compute in the user's cache folder.
package cache

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2/maybe"
)

const (
	// A result is worth storing if it took this long, plus the time to read it back.
	slowEnough      = 100 * time.Millisecond
	readTimePerByte = 2 * time.Nanosecond
)

// Root returns the cache folder: SUITE_CACHE, else clsuite in the user's cache folder.
func Root() (string, error) {
	if root := os.Getenv("SUITE_CACHE"); root != "" {
		return filepath.Abs(root)
	}
	user, err := os.UserCacheDir()
	return filepath.Join(user, "clsuite"), err
}

// Remember returns the bytes stored under key, or else those that compute gives.
// The cache only saves time, so a fault in it is no error.
func Remember(key string, compute func() []byte) []byte {
	root, err := Root()
	if err != nil {
		return compute()
	}
	path := filepath.Join(root, "computed", key)
	if stored, err := os.ReadFile(path); err == nil && len(stored) >= crc32.Size {
		data, sum := stored[:len(stored)-crc32.Size], stored[len(stored)-crc32.Size:]
		if crc32.ChecksumIEEE(data) == binary.LittleEndian.Uint32(sum) {
			return data
		}
	}
	start := time.Now()
	data := compute()
	if time.Since(start) > slowEnough+time.Duration(len(data))*readTimePerByte && os.MkdirAll(filepath.Dir(path), 0o755) == nil {
		_ = maybe.WriteFile(path, binary.LittleEndian.AppendUint32(data[:len(data):len(data)], crc32.ChecksumIEEE(data)), 0o644)
	}
	return data
}
