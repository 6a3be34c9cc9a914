// Package benchmarks holds the built-in benchmarks, a folder each, and the kernel building blocks
// that they share.
package benchmarks

import "embed"

//go:generate go run ./internal/gendrivers

// Files holds the manifests and the kernels, and the drivers' source, by which an edited copy is known.
//
//go:embed */benchmark.toml */*.cl */*.go
var Files embed.FS
