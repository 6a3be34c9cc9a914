// Package benchmarks holds the built-in benchmarks, a folder each, and the kernel building blocks
// that they share.
package benchmarks

import "embed"

//go:generate go run ./internal/gendrivers

// Files holds the manifests and the kernels.
//
//go:embed */benchmark.toml */*.cl
var Files embed.FS
