package harness

import (
	"slices"

	"clsuite/harness/internal/job"
	"clsuite/harness/internal/record"
)

// maxSize leaves room to multiply a size by an element's bytes and a few more factors.
const maxSize = 1 << 48

// Int returns an integer parameter.
func (c *Case) Int(name string) int { return int(lookUp[int64](c.job().Params, "parameter", name)) }

// Size returns an integer parameter, and refuses it as bad input unless it is at least 1.
func (c *Case) Size(name string) int { return c.SizeUpTo(name, maxSize) }

// SizeUpTo is Size with a limit of the benchmark's own.
func (c *Case) SizeUpTo(name string, limit int) int {
	size := c.Int(name)
	if size < 1 || size > limit {
		job.Refuse("parameter %s is %d, and must be from 1 to %d", name, size, limit)
	}
	return size
}

// IntOr returns an integer parameter or, where that is 0, the value that the dataset's own files
// give. The result records the value used.
func (c *Case) IntOr(name string, fromFiles int) int {
	if c.Int(name) == 0 {
		c.job().Params[name] = int64(fromFiles)
	}
	return c.Int(name)
}

// Float returns a numeric parameter.
func (c *Case) Float(name string) float64 {
	if whole, ok := c.job().Params[name].(int64); ok {
		return float64(whole)
	}
	return lookUp[float64](c.job().Params, "parameter", name)
}

// Text returns a string parameter.
func (c *Case) Text(name string) string { return lookUp[string](c.job().Params, "parameter", name) }

// Bool returns a boolean parameter.
func (c *Case) Bool(name string) bool { return lookUp[bool](c.job().Params, "parameter", name) }

// Defined returns an integer define of the variant, after --define and tuning.
func (c *Case) Defined(name string) int { return int(lookUp[int64](c.job().Defines, "define", name)) }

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

// Fit returns a positive integer define, halved until it is at most limit, and passes that value
// to the kernels. A value that the user chose is not changed: the case is skipped instead.
func (c *Case) Fit(name string, limit int) int {
	value := c.Defined(name)
	if value < 1 {
		job.Refuse("define %s is %d, and must be at least 1", name, value)
	}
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

func lookUp[T any](values record.Values, kind, name string) T {
	value, found := values[name]
	if !found {
		job.Refuse("the driver needs the %s %s, which the manifest does not give", kind, name)
	}
	typed, ok := value.(T)
	if !ok {
		job.Refuse("%s %s is %s, and the driver needs a value of type %T", kind, name, record.FormatValue(value), typed)
	}
	return typed
}
