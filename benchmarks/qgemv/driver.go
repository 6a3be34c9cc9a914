// Package qgemv multiplies a matrix of quantized weights by a few vectors, as a language model does for each token.
//
// Arranging the weights for a kernel is part of loading the model, and is not timed.
package qgemv

import (
	"fmt"

	"clsuite/harness"

	"github.com/x448/float16"
)

const (
	// blockSize weights of a row share a scale.
	blockSize = 32

	mostRows, mostColumns, mostVectors = 1 << 24, 1 << 20, 8
)

type shape struct{ m, k, vectors, bits int }

func (s shape) blocks() int     { return s.k / blockSize }
func (s shape) blockBytes() int { return blockSize * s.bits / 8 }

// A problem has its weights in GGML's formats Q4_0 and Q8_0, with the scales in an array of their own.
type problem struct {
	shape
	weights *harness.Buffer[uint8]
	scales  *harness.Buffer[float16.Float16]
	x       *harness.Buffer[float16.Float16]
	y       *harness.Buffer[float32]
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	s := shape{
		m: c.SizeUpTo("m", mostRows), k: c.SizeUpTo("k", mostColumns),
		vectors: c.SizeUpTo("vectors", mostVectors), bits: c.Int("bits"),
	}
	if s.bits != 4 && s.bits != 8 {
		return fmt.Errorf("parameter bits is %d, and must be 4 or 8", s.bits)
	}
	if s.k%blockSize != 0 {
		return fmt.Errorf("parameter k is %d, and must be a multiple of the block size, %d", s.k, blockSize)
	}
	p := problem{
		shape:   s,
		weights: harness.Input[uint8](c, "weights", s.m*s.blocks()*s.blockBytes()),
		scales:  harness.Input[float16.Float16](c, "scales", s.m*s.blocks()),
		x:       harness.Input[float16.Float16](c, "x", s.vectors*s.k),
		y:       harness.Output[float32](c, "y", s.vectors*s.m),
	}
	c.Generate(func() { p.generate(c.Seed(fixedSeed)) })
	p.y.Shaped(harness.Along("vector", s.vectors), harness.Along("row", s.m)).Expect(p.check())
	c.Work(harness.Work{
		Bytes: s.m*s.blocks()*(s.blockBytes()+2) + s.vectors*(2*s.k+4*s.m),
		Flops: 2 * s.m * s.k * s.vectors,
		Items: s.m * s.k,
	})

	c.Define("BITS", s.bits)
	switch c.Kind() {
	case "gpu":
		return p.launchGPU(c)
	case "cpu":
		p.launchCPU(c)
	default:
		p.launchPortable(c, c.GroupSize("WGS"))
	}
	return nil
}

func (p problem) launchPortable(c *harness.Case, groupSize int) {
	c.Launch("multiply_rows", harness.Cover(p.m, groupSize).By(harness.Groups(p.vectors, 1)),
		p.weights, p.scales, p.x, p.y, uint32(p.m), uint32(p.blocks()))
}
