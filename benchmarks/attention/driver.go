// Package attention computes one step of a language model's decoding: softmax(q·Kᵀ/√head_size)·V for each query head.
package attention

import (
	"fmt"
	"math"

	"clsuite/harness"

	"github.com/x448/float16"
)

const mostQueries, mostKeys, largestHead = 1 << 20, 1 << 22, 1024

type shape struct{ batch, heads, kvHeads, context, headSize int }

func (s shape) queries() int { return s.batch * s.heads }

// A cache is the keys and values of one sequence and one of kv_heads.
func (s shape) caches() int { return s.batch * s.kvHeads }

// grouped is how many neighbouring queries share a cache.
func (s shape) grouped() int { return s.heads / s.kvHeads }

func (s shape) scale() float64 { return 1 / math.Sqrt(float64(s.headSize)) }

type problem struct {
	shape
	q, k, v *harness.Buffer[float16.Float16]
	o       *harness.Buffer[float32]
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	s := shape{
		batch: c.SizeUpTo("batch", mostQueries), heads: c.SizeUpTo("heads", mostQueries), kvHeads: c.Size("kv_heads"),
		context: c.SizeUpTo("context", mostKeys), headSize: c.SizeUpTo("head_size", largestHead),
	}
	if s.heads%s.kvHeads != 0 {
		return fmt.Errorf("parameter heads is %d, and must be a multiple of kv_heads, which is %d", s.heads, s.kvHeads)
	}
	if s.queries() > mostQueries {
		return fmt.Errorf("parameters batch and heads give %d queries, and the limit is %d", s.queries(), mostQueries)
	}
	queried, cached := s.queries()*s.headSize, s.caches()*s.context*s.headSize
	p := problem{
		shape: s,
		q:     harness.Input[float16.Float16](c, "q", queried),
		k:     harness.Input[float16.Float16](c, "k", cached),
		v:     harness.Input[float16.Float16](c, "v", cached),
		o:     harness.Output[float32](c, "o", queried),
	}
	c.Generate(func() { p.generate(c.Seed(fixedSeed), c.SecondInput()) })
	p.o.Shaped(harness.Along("sequence", s.batch), harness.Along("head", s.heads), harness.Along("element", s.headSize))
	p.o.Expect(p.check())
	c.Work(harness.Work{Bytes: 4*cached + 6*queried, Flops: 4 * queried * s.context, Items: s.queries() * s.context})

	switch c.Kind() {
	case "gpu":
		return p.launchGPU(c)
	case "cpu":
		p.launchCPU(c)
	default:
		p.launchPortable(c)
	}
	return nil
}

func (p problem) launchPortable(c *harness.Case) {
	size, weights := c.GroupSize("WGS"), harness.Scratch[float32](c, "weights", p.queries()*p.context)
	grouped, context, headSize := uint32(p.grouped()), uint32(p.context), uint32(p.headSize)
	c.Launch("score", harness.Cover(p.queries()*p.context, size),
		p.q, p.k, weights, uint32(p.queries()), grouped, context, headSize, float32(p.scale()))
	c.Launch("softmax", harness.Groups(p.queries(), size), weights, context)
	c.Launch("weigh", harness.Cover(p.queries()*p.headSize, size),
		weights, p.v, p.o, uint32(p.queries()), grouped, context, headSize)
}
