//go:build !linux

package telemetry

import "clsuite/harness/internal/record"

// openNVML finds nothing: on Windows, NVML counts every program that draws a window.
func openNVML(string, record.Device) Card { return nil }
