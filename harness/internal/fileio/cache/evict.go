package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// abandoned is the age at which an unfinished entry must belong to a worker that was killed.
const abandoned = time.Hour

// Evict removes the entries that were used longest ago, until the rest fit in room bytes.
// It leaves files alone that this package did not make.
func Evict(dir string, room int64) {
	entryName := regexp.MustCompile(`^[0-9a-f]{64}(\.[0-9]+)?$`)
	listing, _ := os.ReadDir(dir)
	var entries []fs.FileInfo
	for _, item := range listing {
		if info, err := item.Info(); err == nil && entryName.MatchString(item.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, entry := range entries {
		unfinished := filepath.Ext(entry.Name()) != ""
		if entry.Size() > room || unfinished && time.Since(entry.ModTime()) > abandoned {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		} else {
			room -= entry.Size()
		}
	}
}
