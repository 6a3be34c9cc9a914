package declarative

import (
	"hash/fnv"
	"math"
	"math/bits"
	"path/filepath"
	"strings"

	"clsuite/datasets"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/npy"
	"clsuite/internal/format/scalar"
)

type buffer struct {
	manifest.Buffer
	at       key
	element  scalar.Type
	declared *job.Buffer

	input, reference *npy.Array
	contents         []byte
}

func (d *driver) declare(name string, listed manifest.Buffer) *buffer {
	b := &buffer{Buffer: listed, at: key{"buffers", name}}
	var err error
	b.element, err = scalar.Named(b.Type)
	d.check(b.at, err)
	b.declared = &job.Buffer{
		Name: name, DType: b.element.DType(), ElementSize: b.element.Size,
		Written: b.Scratch || b.IsChecked() || !b.HasContents(),
	}
	if b.Count != "" {
		b.declared.Count = d.size(b.at.At("count"), b.Count)
	}
	b.input, b.reference = d.open(b, "file", b.File), d.open(b, "expect_file", b.ExpectFile)
	d.job.Add(b.declared)
	return b
}

// open reads the header of a buffer's file, if it has one. A buffer with no count takes the file's.
func (d *driver) open(b *buffer, field, path string) *npy.Array {
	if path == "" {
		return nil
	}
	for name, value := range d.job.Params {
		path = strings.ReplaceAll(path, "{"+name+"}", record.FormatValue(value))
	}
	if path = strings.ReplaceAll(path, `\`, "/"); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(d.file.Name), path)
	}
	array, err := npy.Open(path)
	d.check(b.at.At(field), err)
	if b.declared.Count == 0 {
		b.declared.Count = array.Count
	}
	if array.Count != b.declared.Count {
		d.refuse(b.at.At(field), "%s has %d elements, and the buffer has %d", path, array.Count, b.declared.Count)
	}
	return array
}

// initialise gives a buffer its initial contents.
func (d *driver) initialise(b *buffer) {
	switch {
	case b.Random != nil:
		b.contents = d.random(b)
	case b.Fill != "":
		b.contents = d.tabulate(b.at.At("fill"), b.Fill, b.element, b.declared.Count)
	case b.File != "":
		var err error
		b.contents, err = b.input.Read(b.element)
		d.check(b.at.At("file"), err)
	default:
		return
	}
	b.declared.Contents = func(offset int, room []byte) []byte { return b.contents[offset:][:len(room)] }
}

// random draws uniform values, from a seed that the buffer's name gives.
func (d *driver) random(b *buffer) []byte {
	at := b.at.At("random")
	low, high := d.number(at.At(0), b.Random[0]), d.number(at.At(1), b.Random[1])
	if width := high.Float() - low.Float(); !(width >= 0 && width <= math.MaxFloat64) {
		d.refuse(at, "[%v, %v] must be finite, with the lower bound first", low, high)
	}
	name := fnv.New64a()
	name.Write([]byte(b.declared.Name))
	seed := datasets.Seed(name.Sum64())

	draw := func(i int) scalar.Number { return scalar.Float(seed.Between(i, low.Float(), high.Float())) }
	if b.element.Kind != scalar.Floating {
		if !b.element.Holds(low) || !b.element.Holds(high) {
			d.refuse(at, "the type %s cannot hold the bounds [%v, %v]", b.element.Name, low, high)
		}
		draw = wholeBetween(seed, low, high)
	}
	contents := make([]byte, b.declared.Size())
	datasets.Parallel(b.declared.Count, func(start, end int) {
		for i := start; i < end; i++ {
			b.element.Store(contents, i, draw(i))
		}
	})
	return contents
}

// wholeBetween includes both bounds.
func wholeBetween(seed datasets.Seed, low, high scalar.Number) func(i int) scalar.Number {
	first, _ := low.Truncate()
	last, _ := high.Truncate()
	choices := uint64(last-first) + 1
	return func(i int) scalar.Number {
		offset := seed.Bits(i)
		// The whole 64-bit range wraps around to no choices.
		if choices != 0 {
			offset, _ = bits.Mul64(offset, choices)
		}
		return scalar.Int(first + int64(offset))
	}
}
