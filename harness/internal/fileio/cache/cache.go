// Package cache keeps what is slow to compute in the user's cache folder.
//
// Processes share it without locks: an entry arrives by renaming, and is checked when it is read.
package cache

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// A result is worth storing if it took this long, plus the time to read it back.
	slowEnough      = 100 * time.Millisecond
	readTimePerByte = 2 * time.Nanosecond

	defaultLimit = 4 << 30
)

// Root returns the cache folder: SUITE_CACHE, else clsuite in the user's cache folder.
func Root() (string, error) {
	if root := os.Getenv("SUITE_CACHE"); root != "" {
		return filepath.Abs(root)
	}
	user, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder, so set SUITE_CACHE: %w", err)
	}
	return filepath.Join(user, "clsuite"), nil
}

// Limit returns the bytes that all computed entries together may take: SUITE_CACHE_LIMIT, if set.
func Limit() (int64, error) {
	text := os.Getenv("SUITE_CACHE_LIMIT")
	if text == "" {
		return defaultLimit, nil
	}
	limit, err := humanize.ParseBytes(text)
	if err != nil || limit > math.MaxInt64 {
		return 0, fmt.Errorf("SUITE_CACHE_LIMIT is %q, not a size such as 500MB or 8GiB", text)
	}
	return int64(limit), nil
}

// Remember returns the bytes stored under key, or else those that compute gives. saved is how long stored
// bytes once took to compute. The cache only saves time, so a fault in it is no error.
func Remember(key Key, compute func() []byte) (data []byte, saved time.Duration) {
	return remember(key, compute, func(size int) time.Duration { return slowEnough + time.Duration(size)*readTimePerByte })
}

// Keep is Remember for bytes that are stored however quickly they were computed.
func Keep(key Key, compute func() []byte) (data []byte, saved time.Duration) {
	return remember(key, compute, func(int) time.Duration { return 0 })
}

func remember(key Key, compute func() []byte, worthStoring func(size int) time.Duration) ([]byte, time.Duration) {
	if data, took, found := load(key); found {
		return data, took
	}
	start := time.Now()
	data := compute()
	took := time.Since(start)
	if took >= worthStoring(len(data)+trailerSize) && !key.changedSince(start) {
		store(key, data, took)
	}
	return data, 0
}

// Load returns the bytes stored under key, if they are still there.
func Load(key Key) (data []byte, found bool) {
	data, _, found = load(key)
	return data, found
}

// Store saves bytes that are at hand now, and would be slow to get again.
func Store(key Key, data []byte) { store(key, data, 0) }

// place returns where a key's entry lies, and the cache's size limit, which is 0 if there is no cache.
func place(key Key) (path string, limit int64) {
	root, rootErr := Root()
	limit, limitErr := Limit()
	if rootErr != nil || limitErr != nil {
		return "", 0
	}
	return filepath.Join(root, "computed", key.slot()), limit
}

func load(key Key) (data []byte, took time.Duration, found bool) {
	path, limit := place(key)
	if limit == 0 {
		return nil, 0, false
	}
	if data, took, found = readEntry(path, key); found {
		_ = os.Chtimes(path, time.Time{}, time.Now())
	}
	return data, took, found
}

func store(key Key, data []byte, took time.Duration) {
	path, limit := place(key)
	dir, size := filepath.Dir(path), int64(len(data)+trailerSize)
	if size > limit {
		return
	}
	_ = os.Remove(path)
	Evict(dir, limit-size)
	_ = writeEntry(path, key, data, took)
	// Other processes may have added entries meanwhile.
	Evict(dir, limit)
}
