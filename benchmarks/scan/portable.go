package scan

import "clsuite/harness"

// stretchesPerUnit gives each of a GPU's units enough work-groups to hide the memory's latency.
const stretchesPerUnit = 32

// Portable declares the scratch and the launches that put the exclusive prefix sums of the first
// n values into sums, which may be the same buffer. Each call needs a name of its own.
//
// The variant must include "scan/portable.cl", and define SCAN_WGS and SCAN_ITEMS.
func Portable(c *harness.Case, name string, values, sums *harness.Buffer[uint32], n int) {
	size := c.GroupSize("SCAN_WGS")
	// Local memory holds SCAN_ITEMS words for each work-item, and one more for the group's scan.
	tile := size * c.Fit("SCAN_ITEMS", c.Device().LocalMemory/4/size-1)
	stretch := tile * harness.CeilDiv(n, tile*stretchesPerUnit*c.Device().ComputeUnits)
	stretches := harness.CeilDiv(n, stretch)
	totals := harness.Scratch[uint32](c, name+"_totals", stretches)

	c.Launch("scan_totals", harness.Groups(stretches, size), values, c.Index(n), c.Index(stretch), totals)
	c.Launch("scan_stretches", harness.Groups(stretches, size), values, c.Index(n), c.Index(stretch), totals, sums)
}
