// Package texture describes OpenCL's images and samplers, and has the API's codes for them.
package texture

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"clsuite/internal/format/scalar"
	"clsuite/internal/suggest"
)

// A Format says what a pixel holds.
type Format struct {
	// Order and Type are a cl_channel_order and a cl_channel_type.
	Order, Type uint32
	Channels    int
	// Name is for messages.
	Name string
}

// An Image is a format and a size.
type Image struct {
	Format
	// Depth is 0 in an image of two dimensions, and Height too in an image of one.
	Width, Height, Depth int
	// OfBuffer marks an image of one dimension that is a view of a buffer, and so may be much wider.
	OfBuffer bool
}

// Scalars returns how many numbers the image holds, or a number past any device's memory.
func (i Image) Scalars() int {
	return int(min(float64(i.Width)*float64(max(i.Height, 1))*float64(max(i.Depth, 1)*i.Channels), 1<<53))
}

// TypeName returns the type by which a kernel takes the image.
func (i Image) TypeName() string {
	switch {
	case i.Depth > 0:
		return "image3d_t"
	case i.Height > 0:
		return "image2d_t"
	case i.OfBuffer:
		return "image1d_buffer_t"
	}
	return "image1d_t"
}

// MemoryType returns the image's cl_mem_object_type.
func (i Image) MemoryType() uint32 {
	return map[string]uint32{"image2d_t": 0x10F1, "image3d_t": 0x10F2, "image1d_t": 0x10F4, "image1d_buffer_t": 0x10F6}[i.TypeName()]
}

func (i Image) String() string {
	size := fmt.Sprint(i.Width)
	if i.Height > 0 {
		size += fmt.Sprintf(" × %d", i.Height)
	}
	if i.Depth > 0 {
		size += fmt.Sprintf(" × %d", i.Depth)
	}
	return size + " pixels of " + i.Name
}

func channelOrders() map[string]Format {
	return map[string]Format{
		"r": {Order: 0x10B0, Channels: 1}, "a": {Order: 0x10B1, Channels: 1},
		"rg": {Order: 0x10B2, Channels: 2}, "ra": {Order: 0x10B3, Channels: 2},
		"rgba": {Order: 0x10B5, Channels: 4}, "bgra": {Order: 0x10B6, Channels: 4}, "argb": {Order: 0x10B7, Channels: 4},
		"intensity": {Order: 0x10B8, Channels: 1}, "luminance": {Order: 0x10B9, Channels: 1},
	}
}

func channelTypes(normalized bool) map[string]uint32 {
	if normalized {
		return map[string]uint32{"char": 0x10D0, "short": 0x10D1, "uchar": 0x10D2, "ushort": 0x10D3}
	}
	return map[string]uint32{
		"char": 0x10D7, "short": 0x10D8, "int": 0x10D9, "uchar": 0x10DA, "ushort": 0x10DB, "uint": 0x10DC, "half": 0x10DD, "float": 0x10DE,
	}
}

// NewFormat returns the format with these channels, such as "rgba", each of type t. Kernels read
// the integers of a normalized one as floats, from 0 or −1 to 1.
func NewFormat(channels string, t scalar.Type, normalized bool) (Format, error) {
	f, err := lookUp("channels", channels, channelOrders())
	kind, types := "", channelTypes(normalized)
	if normalized {
		kind = "normalized "
	}
	if f.Type = types[t.Name]; f.Type == 0 && err == nil {
		err = fmt.Errorf("OpenCL has no image of %s%s: the type must be one of %v", kind, t.Name, slices.Sorted(maps.Keys(types)))
	}
	f.Name = channels + " " + kind + t.Name
	return f, err
}

// Parts returns the arguments with which NewFormat gives f's codes, or false if there are none.
func (f Format) Parts() (channels string, t scalar.Type, normalized, ok bool) {
	for name, order := range channelOrders() {
		if order.Order == f.Order {
			channels = name
		}
	}
	asFloats := nameOf(f.Type, channelTypes(true))
	t, err := scalar.Named(cmp.Or(asFloats, nameOf(f.Type, channelTypes(false))))
	return channels, t, asFloats != "", channels != "" && err == nil
}

// A Sampler says how a kernel reads an image.
type Sampler struct {
	// Address and Filter are a cl_addressing_mode and a cl_filter_mode.
	Address, Filter uint32
	Normalized      bool
}

const repeat, mirroredRepeat = 0x1133, 0x1134

func addressModes() map[string]uint32 {
	return map[string]uint32{"none": 0x1130, "clamp_to_edge": 0x1131, "clamp": 0x1132, "repeat": repeat, "mirrored_repeat": mirroredRepeat}
}

func filters() map[string]uint32 { return map[string]uint32{"nearest": 0x1140, "linear": 0x1141} }

// Modes returns the names of the sampler's modes.
func (s Sampler) Modes() (address, filter string) {
	return nameOf(s.Address, addressModes()), nameOf(s.Filter, filters())
}

// NewSampler takes the modes' names. Those that are "" are clamp_to_edge and nearest.
func NewSampler(address, filter string, normalized bool) (Sampler, error) {
	a, addressErr := lookUp("address mode", cmp.Or(address, "clamp_to_edge"), addressModes())
	f, filterErr := lookUp("filter", cmp.Or(filter, "nearest"), filters())
	if (a == repeat || a == mirroredRepeat) && !normalized {
		addressErr = errors.New("OpenCL repeats an image only for a sampler with normalized coordinates")
	}
	return Sampler{a, f, normalized}, cmp.Or(addressErr, filterErr)
}

func lookUp[T any](kind, name string, table map[string]T) (T, error) {
	name, err := suggest.Match(kind, name, slices.Collect(maps.Keys(table)))
	return table[name], err
}

func nameOf(code uint32, table map[string]uint32) string {
	for name, other := range table {
		if other == code {
			return name
		}
	}
	return ""
}
