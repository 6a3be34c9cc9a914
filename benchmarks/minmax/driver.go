// Package minmax finds the minimum and the maximum of n values.
//
// It follows IEEE 754's minimumNumber and maximumNumber: a NaN is ignored unless every value is
// one, and −0 is less than +0.
//
// To add a benchmark like this one, copy the folder or run "suite new DIR --go", and then
// "go generate ./benchmarks".
package minmax

import (
	"unsafe"

	"clsuite/harness"
	"clsuite/harness/verify"
)

// With fewer values for each work-item, merging the groups' results costs more than reading.
const leastValuesEach = 16

// mostKiB lets one_launch.cl count in 32 bits.
const mostKiB = 1 << 22

// Drive declares one case.
func Drive(c *harness.Case) error {
	switch c.Text("type") {
	case "double":
		if c.Device().NoInt64 {
			c.Skip("the keys of doubles are 64-bit integers, which the device lacks")
		}
		drive[float64](c)
	case "float":
		drive[float32](c)
	case "int":
		drive[int32](c)
	case "uint":
		drive[uint32](c)
	}
	return nil
}

func drive[T verify.Number](c *harness.Case) {
	n := c.Size("n")
	values := harness.Input[T](c, "values", n)
	parts := partsOf(n, c.Text("extremes"), c.Text("specials"))
	if part := c.Part(parts); c.SecondInput() {
		drawSecond(values.Data, c.Seed(secondSeed), part, parts)
	} else {
		c.Generate(func() { generate(values.Data, c.Text("extremes"), c.Text("specials")) })
	}

	extremes := harness.Output[T](c, "extremes", 2)
	extremes.Expect(func(got []T) verify.Result { return verify.Exact(got, reference(values.Data)) })

	bytes := n * int(unsafe.Sizeof(T(0)))
	if c.Kind() == "gpu" {
		c.DefinedOr("WGS", suitedGroupSize(bytes))
	}
	size := c.GroupSize("WGS")
	groups := min(c.DefinedSize("GROUPS_PER_UNIT")*c.Device().ComputeUnits, harness.CeilDiv(n, size*leastValuesEach))
	c.Define("TYPE_"+c.Text("type"), true)
	c.Work(harness.Work{Bytes: bytes, Items: n})

	if c.Kind() == "gpu" && harness.CeilDiv(bytes, 1<<10) <= min(c.Defined("ONE_LAUNCH_KIB"), mostKiB) {
		if groups := groupsAtOnce(c, size, bytes); groups == 1 || c.Device().DeviceFence {
			launchOnce(c, values, extremes, groups, size)
			return
		}
	}
	if c.Kind() == "gpu" && c.Device().Has("cl_khr_int64_extended_atomics") {
		c.Define("BY_ATOMICS", true)
		c.Launch("start", harness.Groups(1, 1), extremes)
		c.Launch("reduce", harness.Groups(groups, size), values, c.Index(n), extremes)
		return
	}
	partials := harness.Scratch[T](c, "partials", 2*groups)
	c.Launch("reduce", harness.Groups(groups, size), values, c.Index(n), partials)
	c.Launch("finish", harness.Groups(1, size), partials, uint32(groups), extremes)
}

// groupsAtOnce returns the work-groups that one_launch.cl would have.
func groupsAtOnce(c *harness.Case, size, bytes int) int {
	// One group reads two tiles sooner than two groups hand over their results.
	const loadBytes, tilesAlone, groupsPerUnit = 16, 2, 4
	groups := harness.CeilDiv(bytes, size*c.DefinedSize("LOADS")*loadBytes)
	if groups <= tilesAlone {
		groups = 1
	}
	return min(groups, min(groupsPerUnit, c.DefinedSize("GROUPS_PER_UNIT"))*c.Device().ComputeUnits)
}

// launchOnce declares one_launch.cl.
func launchOnce[T verify.Number](c *harness.Case, values, extremes *harness.Buffer[T], groups, size int) {
	// This is lastgroup.Tickets, which a copy of this folder outside the tree could not import.
	tickets := harness.Derived(c, "tickets", []uint32{0})
	if c.Device().NvidiaSM == 0 {
		c.UseNewestLanguage()
	}
	c.Define("ONE_LAUNCH", true)
	c.Define("SEVERAL_GROUPS", groups > 1)
	c.Launch("reduce_at_once", harness.Groups(groups, size), values, uint32(len(values.Data)),
		harness.Scratch[T](c, "partials", 2*groups), tickets, extremes)
}

// suitedGroupSize spreads a short input over more compute units.
func suitedGroupSize(bytes int) int {
	const short = 4 << 20
	if bytes <= short {
		return 256
	}
	return 512
}
