package harness

import (
	"cmp"
	"slices"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/verify"
	"clsuite/internal/format/scalar"
	"clsuite/internal/format/texture"
)

// An Image is the size and the format of an image2d_t or, with a Depth, of an image3d_t.
type Image struct {
	Width, Height, Depth int
	// Channels is "r" (the default), "rg", "rgba", "bgra", "argb", "a", "ra", "intensity" or "luminance".
	Channels string
	// Normalized makes kernels see integers of 8 or 16 bits as floats, from 0 or −1 to 1.
	Normalized bool
}

// AsImage makes kernels take a buffer as an image, and returns the buffer. Its elements are the
// pixels' channels, row by row. It is poisoned, restored and checked like any other. A device
// without the format skips the case.
func AsImage[T verify.Number](c *Case, b *Buffer[T], image Image) *Buffer[T] {
	channel, _ := scalar.OfDType(b.declared.DType)
	format, err := texture.NewFormat(cmp.Or(image.Channels, "r"), channel, image.Normalized)
	if err != nil {
		job.Fault("image %s: %v", b.declared.Name, err)
	}
	declared := &texture.Image{Format: format, Width: image.Width, Height: image.Height, Depth: image.Depth}
	if image.Width < 1 || image.Height < 1 || image.Depth < 0 || declared.Scalars() != b.declared.Count {
		job.Fault("%s has %d elements, which are not %v", b.declared.Name, b.declared.Count, declared)
	}
	b.declared.Image = declared
	shape := []verify.Dimension{Along("row", image.Height), Along("column", image.Width)}
	if image.Depth > 0 {
		shape = slices.Insert(shape, 0, Along("slice", image.Depth))
	}
	if format.Channels > 1 {
		shape = append(shape, Along("channel", format.Channels))
	}
	b.Shaped(shape...)
	c.job().RequireRoom()
	return b
}

// A Sampler is a kernel argument of the type sampler_t.
type Sampler struct {
	// Address is "clamp_to_edge" (the default), "clamp", "repeat", "mirrored_repeat" or "none".
	Address string
	// Filter is "nearest" (the default) or "linear".
	Filter string
	// Normalized makes coordinates run from 0 to 1.
	Normalized bool
}

func (s Sampler) arg() job.Arg {
	sampler, err := texture.NewSampler(s.Address, s.Filter, s.Normalized)
	if err != nil {
		job.Fault("%v", err)
	}
	return job.Arg{Sampler: &sampler}
}
