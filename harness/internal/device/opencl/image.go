package opencl

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"clsuite/internal/format/texture"
)

const (
	deviceImage2DMaxWidth  = 0x1011
	deviceImage2DMaxHeight = 0x1012
	deviceImage3DMaxWidth  = 0x1013
	deviceImage3DMaxHeight = 0x1014
	deviceImage3DMaxDepth  = 0x1015
	deviceImageSupport     = 0x1016
	deviceImageMaxBuffer   = 0x1040
)

// imageFormat and imageShape are cl_image_format and cl_image_desc.
type (
	imageFormat struct{ order, channelType uint32 }
	imageShape  struct {
		kind   uint32
		region [3]uintptr
		_      [3]uintptr
		_      [2]uint32
		buffer handle
	}
)

// An Image is device memory that kernels reach through the texture units.
type Image struct {
	id     handle
	region [3]uintptr
	// An image buffer is copied through its buffer, since PoCL 3.1 crashes on a copy to the image.
	buffer handle
	bytes  uintptr
}

func describeImage(image texture.Image, written bool) (flags uint64, format imageFormat, shape imageShape) {
	flags, shape.kind = memReadOnly, image.MemoryType()
	if written {
		flags = memReadWrite
	}
	shape.region = [3]uintptr{uintptr(image.Width), uintptr(max(image.Height, 1)), uintptr(max(image.Depth, 1))}
	return flags, imageFormat{image.Order, image.Type}, shape
}

// CanHold returns why the device cannot have an image, or nil.
func (c *Context) CanHold(image texture.Image, written bool) error {
	if supported, _ := optional[uint32](c.device, deviceImageSupport); supported == 0 {
		return errors.New("the device has no images")
	}
	flags, format, shape := describeImage(image, written)
	limits := []uint32{deviceImage2DMaxWidth, deviceImage2DMaxHeight}
	if image.Depth > 0 {
		limits = []uint32{deviceImage3DMaxWidth, deviceImage3DMaxHeight, deviceImage3DMaxDepth}
	} else if image.OfBuffer {
		limits = []uint32{deviceImageMaxBuffer}
	}
	for axis, limit := range limits {
		if most, ok := optional[uintptr](c.device, limit); ok && shape.region[axis] > most {
			return fmt.Errorf("the device allows a %s of at most %d", []string{"width", "height", "depth"}[axis], most)
		}
	}
	var count uint32
	clGetSupportedImageFormats(c.id, flags, shape.kind, 0, nil, &count)
	formats := make([]imageFormat, count+1)
	if clGetSupportedImageFormats(c.id, flags, shape.kind, count+1, &formats[0], nil); !slices.Contains(formats, format) {
		return errors.New("the device lacks that format")
	}
	return nil
}

// NewImage allocates an image that kernels read, and also write if written is set.
func (c *Context) NewImage(image texture.Image, written bool) (Image, error) {
	flags, format, shape := describeImage(image, written)
	var code int32
	var bytes uintptr
	if image.OfBuffer {
		_, channel, _, _ := image.Parts()
		bytes = uintptr(image.Scalars() * channel.Size)
		shape.buffer = clCreateBuffer(c.id, memReadWrite, bytes, nil, &code)
		if err := c.own("clCreateBuffer", code, shape.buffer, clReleaseMemObject); err != nil {
			return Image{}, err
		}
	}
	id := clCreateImage(c.id, flags, &format, &shape, nil, &code)
	return Image{id, shape.region, shape.buffer, bytes}, c.own("clCreateImage", code, id, clReleaseMemObject)
}

// CopyToImage enqueues setting all of an image's pixels from a buffer that has them row by row,
// from an offset on. PoCL 3.1 crashes on a sub-buffer.
func (q Queue) CopyToImage(to Image, from Buffer, offset int) error {
	if to.buffer != 0 {
		return check("clEnqueueCopyBuffer", clEnqueueCopyBuffer(q.id, from.id, to.buffer, uintptr(offset), 0, to.bytes, 0, nil, nil))
	}
	return check("clEnqueueCopyBufferToImage", clEnqueueCopyBufferToImage(q.id, from.id, to.id, uintptr(offset), &[3]uintptr{}, &to.region, 0, nil, nil))
}

// CopyFromImage is the reverse of CopyToImage.
func (q Queue) CopyFromImage(to Buffer, offset int, from Image) error {
	if from.buffer != 0 {
		return check("clEnqueueCopyBuffer", clEnqueueCopyBuffer(q.id, from.buffer, to.id, 0, uintptr(offset), from.bytes, 0, nil, nil))
	}
	return check("clEnqueueCopyImageToBuffer", clEnqueueCopyImageToBuffer(q.id, from.id, to.id, &[3]uintptr{}, &from.region, uintptr(offset), 0, nil, nil))
}

// SetImage sets an argument to an image.
func (k *Kernel) SetImage(index int, image Image) error { return k.SetBuffer(index, Buffer{image.id}) }

// A Sampler is a way to read images.
type Sampler struct{ id handle }

// NewSampler makes a sampler.
func (c *Context) NewSampler(s texture.Sampler) (Sampler, error) {
	var normalized uint32
	if s.Normalized {
		normalized = 1
	}
	var code int32
	id := clCreateSampler(c.id, normalized, s.Address, s.Filter, &code)
	return Sampler{id}, c.own("clCreateSampler", code, id, clReleaseSampler)
}

// SetSampler sets an argument to a sampler.
func (k *Kernel) SetSampler(index int, sampler Sampler) error {
	return k.set(index, unsafe.Sizeof(sampler.id), unsafe.Pointer(&sampler.id))
}
