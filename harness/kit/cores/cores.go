// Package cores is the host's side of blocks/share.cl: what plans for a CPU assume, and how they cut work.
package cores

import (
	"math/bits"

	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

// MostParts is what part_start in blocks/index.cl takes on any device.
const MostParts = 1<<16 - 1

// A Core is one compute unit.
type Core struct {
	// Lanes counts the elements of a vector register.
	Lanes, Registers int
	// Cache counts the elements that the core's own cache holds.
	Cache int
}

// Of tells the rest from the vectors' width, which is all that OpenCL reports. Cores with AVX-512
// have 32 registers and about 1 MiB, and the others at least 16 and 256 KiB.
func Of[T matrix.Real](d harness.Device) Core {
	const narrowest, widest, floatBytes, cacheInVectors = 4, 16, 4, 16 << 10
	floats := min(max(PowerOfTwoIn(d.VectorWidth), narrowest), widest)
	core := Core{Lanes: floats * floatBytes / matrix.Bytes[T](), Registers: 16}
	if core.Cache = cacheInVectors * core.Lanes; floats == widest {
		core.Registers = 32
	}
	return core
}

// CyclesToWake estimates what it adds to a launch that this many cores take part. The first is awake.
func CyclesToWake(groups int) float64 {
	const second, each = 20000, 1000
	return float64(min(groups-1, 1)*second + groups*each)
}

// ScratchForEach declares working memory for each work-group, in pages of its own. It returns the
// distance between them as a kernel's Index.
func ScratchForEach[T matrix.Real](c *harness.Case, groups, elements int) (*harness.Buffer[T], any) {
	const pageBytes = 4096
	each := RoundUp(max(elements, 1), pageBytes/matrix.Bytes[T]())
	return harness.Scratch[T](c, "scratch", groups*each), c.Index(each)
}

// CountOrOpen returns a define that is a count, or 0 if it is left to the driver.
func CountOrOpen(c *harness.Case, name string) int {
	if c.DefinedOr(name, 0) == 0 {
		return 0
	}
	return c.DefinedSize(name)
}

// PowerOfTwoIn returns the largest one that is at most n, or 0.
func PowerOfTwoIn(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// RoundUp returns the least multiple that is n or more.
func RoundUp(n, multiple int) int { return harness.CeilDiv(n, multiple) * multiple }

// Evenly returns the size of the fewest equal blocks, of about most or less, that cover an extent.
func Evenly(extent, most, multiple int) int {
	return RoundUp(harness.CeilDiv(extent, harness.CeilDiv(extent, max(most, 1))), multiple)
}
