package bfs

import "clsuite/harness"

// planFirstNarrow fits a search_narrow that has no hubs, and returns its work-group's size.
func planFirstNarrow(c *harness.Case) int {
	const counterBytes, bytesPerNode, numberBytes = 64, 16, 4
	free := c.Device().LocalMemory - counterBytes
	free -= bytesPerNode * c.Fit("NARROW", free/bytesPerNode)
	c.Fit("RECENT", free/numberBytes)
	return c.GroupSize("NARROW_WGS")
}
