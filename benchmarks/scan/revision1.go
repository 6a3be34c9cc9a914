package scan

import "clsuite/harness"

// launchFirstGPU declares kernels that always have their states cleared, and have no flag or ticket.
func launchFirstGPU(c *harness.Case, values, sums *harness.Buffer[uint32], n int) {
	size := c.GroupSize("WGS")
	tiles := harness.CeilDiv(n, size*c.Fit("ROWS", mostRows)*vectorWidth)
	c.Launch("scan_tiles", harness.Groups(tiles, size), values, c.Index(n), emptyStates(c, tiles), sums)
}
