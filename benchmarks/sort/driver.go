// Package sort orders n pairs of a uint32 key and a uint32 value by key, stably and in place.
package sort

import (
	"clsuite/datasets"
	"clsuite/harness"
)

// maxPairs lets kernels count in 32 bits, with room for a last tile's padding.
const maxPairs = 4_000_000_000

// Drive declares one case.
func Drive(c *harness.Case) error {
	n, bits := c.SizeUpTo("n", maxPairs), c.SizeUpTo("bits", 32)
	keys := harness.Input[uint32](c, "keys", n)
	values := harness.Input[uint32](c, "values", n)
	distribution, pairs := c.Text("distribution"), numbering(0)
	if c.SecondInput() {
		// Keys that are in order would hide a pass that is left out, and values that never change need not be read.
		distribution, pairs = "uniform", numbering(c.Seed(offsetSeed))
	}
	c.Generate(func() {
		generateKeys(keys.Data, distribution, bits, c.Seed(keySeed))
		datasets.Fill(values.Data, pairs.valueAt)
	})

	pairs.expectSorted(keys, values)

	switch c.Kind() {
	case "gpu":
		if err := oneSweep(c, keys, values, n, bits); err != nil {
			return err
		}
	case "cpu":
		byStretches(c, keys, values, n, bits)
	default:
		Portable(c, keys, values, n, bits)
	}
	c.Work(harness.Work{Bytes: 16 * n, Items: n})
	return nil
}
