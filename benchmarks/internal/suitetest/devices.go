package suitetest

import (
	"fmt"
	"slices"
	"testing"

	"clsuite/internal/imitate"
)

// FitsTinyDevice requires the cases that args select to pass on an embedded device, which has
// 16 KiB of local memory, no 64-bit integers, and work-groups of at most each of these sizes.
func FitsTinyDevice(t *testing.T, groupSizes []string, args ...string) {
	t.Helper()
	skipIfShort(t)
	embedded := imitate.Env(t, "SHIM_LOCAL_MEM=16384", "SHIM_EMBEDDED=1", imitate.Unoptimised)
	for _, size := range groupSizes {
		t.Run("work-groups of "+size, func(t *testing.T) {
			Command(t, slices.Concat(embedded, []string{"SHIM_MAX_GROUP=" + size}), "run", args...).AllPass(t)
		})
	}
}

// largeGroups gives an imitated device an H100's work-groups and local memory.
var largeGroups = []string{"SHIM_LOCAL_MEM=49152", "SHIM_MAX_GROUP=1024"}

// LargeDevice returns the environment in which PoCL has an H100's compute units and work-groups, and
// the local memory that it reports. Drivers then plan much as they do there.
func LargeDevice(t testing.TB) []string {
	t.Helper()
	skipIfShort(t)
	return slices.Concat(imitate.Env(t, "SHIM_UNITS=132"), largeGroups)
}

// CPU returns the environment in which PoCL reports this many cores, and floats in a vector. Drivers
// then plan the same way on every machine.
func CPU(t testing.TB, cores, vectorWidth int) []string {
	t.Helper()
	skipIfShort(t)
	return imitate.Env(t, fmt.Sprint("SHIM_UNITS=", cores), fmt.Sprint("SHIM_VECTOR_WIDTH=", vectorWidth))
}
