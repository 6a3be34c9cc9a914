// Package subgroup is the host's side of blocks/subgroup.cl.
package subgroup

import (
	"fmt"
	"math/bits"

	"clsuite/harness"
)

// The sizes at which the kernels use the device's own functions.
const narrowest, widest = 8, 64

// Size returns the variant's SUBGROUP_SIZE or, where that is 0, the size that suits the device.
func Size(c *harness.Case) (int, error) {
	size := c.Defined("SUBGROUP_SIZE")
	if size == 0 {
		return suited(c.Device()), nil
	}
	if size < 1 || size > widest || bits.OnesCount(uint(size)) != 1 {
		return 0, fmt.Errorf("define SUBGROUP_SIZE is %d, and must be a power of two up to %d", size, widest)
	}
	return size, nil
}

// Use gives the kernels sub-groups of size, or narrower ones if the work-group is smaller than
// that. It returns their size.
func Use(c *harness.Case, size, groupSize int) int {
	c.Define("SUBGROUP_SIZE", size)
	if offered(c.Device()) {
		c.UseNewestLanguage()
	}
	return c.Fit("SUBGROUP_SIZE", groupSize)
}

// offered reports whether the runtime has sub-group functions. In OpenCL 3.0 they need no extension.
func offered(d harness.Device) bool {
	return d.NvidiaSM == 0 && (d.MinSubgroupSize > 0 || d.Has("cl_khr_subgroups") || d.Has("cl_intel_subgroups"))
}

// suited returns a size that divides the device's own. The compiler may pick that for each kernel.
func suited(d harness.Device) int {
	const warp, onEveryIntel = 32, 16
	switch {
	case !offered(d):
		return warp
	case d.Has("cl_intel_required_subgroup_size"):
		return onEveryIntel
	case d.MinSubgroupSize > 0:
		return min(max(d.MinSubgroupSize&-d.MinSubgroupSize, narrowest), widest)
	case d.Has("cl_amd_device_attribute_query"):
		// A wavefront has 32 or 64 work-items.
		return warp
	}
	return narrowest
}
