package declarative

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/verify"
	"clsuite/internal/format/element"
	"clsuite/internal/format/npy"
	"clsuite/internal/format/texture"
)

type buffer struct {
	manifest.Buffer
	at       key
	element  *element.Type
	declared *job.Buffer
	// shape has a length for each of the buffer's coordinates.
	shape []int

	input, reference *npy.Array
	contents         []byte
	// scripted holds the right values that the script gave.
	scripted []byte
	// filling is set while the contents wait for another buffer's.
	filling bool
	// drawn is set if the contents change with the second input.
	drawn bool
}

func (d *driver) declare(name string, listed manifest.Buffer) *buffer {
	b := &buffer{Buffer: listed, at: key{"buffers", name}}
	var err error
	b.element, err = d.types.Named(b.Type)
	d.check(b.at.At("type"), err)
	dtype, lanes := npy.DType(b.element)
	b.declared = &job.Buffer{Name: name, DType: dtype, ElementSize: b.element.Size, Written: b.Scratch || b.IsChecked() || !b.HasContents()}
	for i, text := range b.Shape {
		b.shape = append(b.shape, d.size(b.at.At("shape", i), text))
	}
	if b.Image != nil {
		d.declareImage(b)
	}
	b.declared.Count = d.count(b)
	b.input, b.reference = d.open(b, "file", b.File), d.open(b, "expect_file", b.ExpectFile)
	b.declared.Shape = slices.Concat([]int{b.declared.Count}, lanes)
	if shape := b.shape; shape != nil {
		if b.Image != nil && shape[len(shape)-1] == 1 {
			shape = shape[:len(shape)-1]
		}
		b.declared.Shape = slices.Concat(shape, lanes)
		for i, length := range shape {
			b.declared.Dimensions = append(b.declared.Dimensions, verify.Dimension{Name: b.Coordinates()[i], Length: length})
		}
	}
	d.job.Add(b.declared)
	return b
}

// count returns 0 for a buffer whose file is to tell it.
func (d *driver) count(b *buffer) (count int) {
	if b.Count != "" {
		count = d.size(b.at.At("count"), b.Count)
	}
	if b.shape == nil {
		return count
	}
	product := 1.0
	for _, length := range b.shape {
		product = min(product*float64(length), maxSize)
	}
	if count != 0 && count != int(product) {
		d.refuse(b.at.At("count"), "it is %d, and the shape %v has %d elements: leave the count out", count, b.shape, int(product))
	}
	return int(product)
}

// declareImage takes a buffer's elements for an image's channels or, if they are vectors, for its pixels.
func (d *driver) declareImage(b *buffer) {
	at, lanes := b.at.At("image"), len(b.element.Components)
	byLanes := map[int]string{1: "r", 2: "rg", 4: "rgba"}[lanes]
	if b.element.Kind == element.Struct || byLanes == "" {
		d.refuse(b.at.At("type"), "an image needs a scalar type, or a vector of 2 or 4, and not %s", b.element.Name)
	}
	format, err := texture.NewFormat(cmp.Or(d.expand(b.Image.Channels), byLanes), b.element.Components[0].Type, b.Image.Normalized)
	d.check(at, err)
	if lanes > 1 && lanes != format.Channels {
		d.refuse(at, "a pixel has %d channels, and a %s has %d lanes", format.Channels, b.element.Name, lanes)
	}
	image := &texture.Image{Format: format, Width: d.size(at.At("width"), b.Image.Width), OfBuffer: b.Image.Buffer}
	if b.Image.Depth != "" {
		image.Depth = d.size(at.At("depth"), b.Image.Depth)
		b.shape = []int{image.Depth}
	}
	if b.Image.Height != "" {
		image.Height = d.size(at.At("height"), b.Image.Height)
		b.shape = append(b.shape, image.Height)
	}
	b.shape, b.declared.Image = append(b.shape, image.Width, format.Channels/lanes), image
}

// open reads the header of a buffer's file, if it has one. A buffer with no count takes the file's.
func (d *driver) open(b *buffer, field, path string) *npy.Array {
	if path == "" {
		return nil
	}
	if path = strings.ReplaceAll(d.expand(path), `\`, "/"); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(d.Origin.Name), path)
	}
	d.job.DataFiles = append(d.job.DataFiles, path)
	array, err := npy.Open(path)
	d.check(b.at.At(field), err)
	count, err := array.Elements(b.element)
	d.check(b.at.At(field), err)
	if b.declared.Count = cmp.Or(b.declared.Count, count); count != b.declared.Count {
		d.refuse(b.at.At(field), "%s has %d elements, and the buffer has %d", path, count, b.declared.Count)
	}
	return array
}
