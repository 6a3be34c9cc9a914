package sort

import "clsuite/harness"

// firstOneSweep declares kernels with sub-groups of 32, no flag, and no path for a single tile.
func firstOneSweep(c *harness.Case, keys, values *harness.Buffer[uint32], n, bits int) {
	const each = perWorkItem + perSubgroup/32
	room := c.Device().GrantedLocalMemory()
	size := c.Fit("WGS", min(c.Device().MaxGroupSize, room/2/each))
	tiles := harness.CeilDiv(n, size*c.Fit("ITEMS", (room-perGroup-each*size)/perPair/size))
	newRoute(c, keys, values, n, harness.CeilDiv(bits, sweepBits)).sweep(c, tiles, size)
}
