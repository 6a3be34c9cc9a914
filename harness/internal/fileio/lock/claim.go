// Package lock lets processes see that they use the same thing. A claim ends with its process,
// however that ends, and leaves no file behind.
package lock

import "hash/fnv"

// Contested claims a name within a folder, and reports whether another process has claimed it too.
// It reports false where the system cannot tell.
func Contested(folder, name string) bool {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	// An offset is signed, and needs room for the byte behind it.
	return lockByte(folder, int64(hash.Sum64()>>2))
}
