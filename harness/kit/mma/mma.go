// Package mma is the host's side of blocks/mma.cl.
package mma

import (
	"fmt"

	"clsuite/harness"
)

// Lanes work-items compute a product together.
const Lanes = 32

// Chosen reports whether a kernel that can do without the matrix units is to use them. The define PRODUCT is 1 for
// plain multiply-adds and 2 for blocks/mma.cl. Where it is 0, it becomes 2 if the device has the instruction and the
// shape suits it.
func Chosen(c *harness.Case, suits bool) (bool, error) {
	const plain, matrixUnits, firstSM = 1, 2, 80
	choice := plain
	if d := c.Device(); suits && d.NvidiaSM >= firstSM && d.MaxGroupSize >= Lanes {
		choice = matrixUnits
	}
	if choice = c.DefinedOr("PRODUCT", choice); choice != plain && choice != matrixUnits {
		return false, fmt.Errorf("define PRODUCT is %d, and must be 0, 1 or 2", choice)
	}
	return choice == matrixUnits, nil
}

// ScratchBytes returns the local memory that blocks/mma.cl takes for each work-item.
func ScratchBytes(d harness.Device) int {
	if d.NvidiaSM >= 80 {
		return 0
	}
	return 6 * 4
}
