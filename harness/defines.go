package harness

import (
	"math"
	"slices"

	"clsuite/harness/internal/bench/job"
)

// Defined returns an integer define of the variant, after --define and tuning.
func (c *Case) Defined(name string) int { return int(lookUp[int64](c.job().Defines, "define", name)) }

// DefinedSize is Defined for a count. It refuses the define as bad input unless it is from 1 to
// 2³¹ − 1.
func (c *Case) DefinedSize(name string) int {
	value := c.Defined(name)
	if value < 1 || value > math.MaxInt32 {
		job.Refuse("define %s is %d, and must be from 1 to %d", name, value, math.MaxInt32)
	}
	return value
}

// DefinedOr is Defined, except that 0 or no value at all leaves the choice to the driver. The define
// then becomes choice, for the kernels and in the result, and Fit may change it.
func (c *Case) DefinedOr(name string, choice int) int {
	j := c.job()
	if value, given := j.Defines[name]; !given || value == int64(0) {
		j.Defines[name] = int64(choice)
		j.Pinned = slices.DeleteFunc(slices.Clone(j.Pinned), func(pinned string) bool { return pinned == name })
	}
	return c.Defined(name)
}

// Define passes a macro to the kernels. The value is an int, a float64, a bool or a string.
// A --define that contradicts it is refused.
func (c *Case) Define(name string, value any) {
	switch v := value.(type) {
	case int:
		value = int64(v)
	case float64, bool, string:
	default:
		job.Fault("define %s is a %T, not an int, a float64, a bool or a string", name, value)
	}
	j := c.job()
	if slices.Contains(j.Pinned, name) && j.Defines[name] != value {
		job.Refuse("define %s cannot be set: the driver needs it to be %v", name, value)
	}
	j.Defines[name] = value
}

// Fit returns DefinedSize, halved until it is at most limit, and passes that value
// to the kernels. It skips the case if limit is below 1, or if it would change a value that the
// user chose.
func (c *Case) Fit(name string, limit int) int {
	value := c.DefinedSize(name)
	if value > limit && (limit < 1 || slices.Contains(c.job().Pinned, name)) {
		job.Skip("%s is %d, and this device allows at most %d", name, value, limit)
	}
	for value > limit {
		value /= 2
	}
	c.Define(name, value)
	return value
}

// GroupSize is Fit with the device's largest work-group as the limit.
func (c *Case) GroupSize(name string) int { return c.Fit(name, c.job().Device.MaxGroupSize) }
