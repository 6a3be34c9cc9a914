package declarative

import (
	"hash/fnv"
	"math"
	"math/bits"

	"clsuite/datasets"
	"clsuite/internal/format/scalar"
)

// initialise gives a buffer its initial contents, unless it has them already.
func (d *driver) initialise(b *buffer) {
	switch {
	case b.declared.Contents != nil || !b.HasContents():
		return
	case b.FillScript:
		d.runScript()
		b.drawn = true
	case b.filling:
		d.refuse(b.at.At("fill"), "it needs the contents of %s itself: previous is the element before", b.declared.Name)
	case b.Random != nil:
		b.contents, b.drawn = d.random(b), true
	case b.Fill != "":
		b.filling = true
		b.contents, b.drawn = d.tabulate(b, "fill", b.Fill, b.element)
	default:
		var err error
		b.contents, err = b.input.Read(b.element)
		d.check(b.at.At("file"), err)
	}
	b.declared.Contents = func(offset int, room []byte) []byte { return b.contents[offset:][:len(room)] }
}

// random draws uniform values, from a seed that the buffer's name and the job's draw give.
func (d *driver) random(b *buffer) []byte {
	at := b.at.At("random")
	low, high := d.number(at.At(0), b.Random[0]), d.number(at.At(1), b.Random[1])
	if width := high.Float() - low.Float(); !(width >= 0 && width <= math.MaxFloat64) {
		d.refuse(at, "[%v, %v] must be finite, with the lower bound first", low, high)
	}
	name := fnv.New64a()
	name.Write([]byte(b.declared.Name))
	seed := d.job.Draw.SeedFor(datasets.Seed(name.Sum64()))

	var draws []func(i int) scalar.Number
	for _, c := range b.element.Components {
		draw := func(i int) scalar.Number { return scalar.Float(seed.Between(i, low.Float(), high.Float())) }
		if c.Kind != scalar.Floating {
			if !c.Holds(low) || !c.Holds(high) {
				d.refuse(at, "the type %s cannot hold the bounds [%v, %v]", c.Name, low, high)
			}
			draw = wholeBetween(seed, low, high)
		}
		draws = append(draws, draw)
	}
	contents := make([]byte, b.declared.Size())
	datasets.Parallel(b.declared.Count, func(start, end int) {
		for i := start; i < end; i++ {
			for k, draw := range draws {
				b.element.Store(contents, i, k, draw(i*len(draws)+k))
			}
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
