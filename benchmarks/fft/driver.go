// Package fft computes batches of complex Fourier transforms of any length, in one to three dimensions.
package fft

import (
	"fmt"
	"math"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

// maxPoints lets kernels count points in 32 bits, also where Bluestein's method pads them.
const maxPoints = 1 << 29

const signalSeed datasets.Seed = 3300

// A shape is a batch of transforms. The first extent varies fastest.
type shape struct {
	extents [3]int
	batch   int
	inverse bool
}

// length counts the points of one transform, and points those of all.
func (s shape) length() int { return product(s.extents[:]) }
func (s shape) points() int { return s.length() * s.batch }

// Drive declares one case.
func Drive(c *harness.Case) error {
	var sizes [4]int
	points := 1
	for i, name := range []string{"nx", "ny", "nz", "batch"} {
		sizes[i] = c.SizeUpTo(name, maxPoints)
		if points *= sizes[i]; points > maxPoints {
			return fmt.Errorf("nx × ny × nz × batch may be at most %d", maxPoints)
		}
	}
	s := shape{[3]int(sizes[:3]), sizes[3], c.Text("direction") == "inverse"}
	if c.Text("type") == "double" {
		drive[float64](c, s)
	} else {
		drive[float32](c, s)
	}
	return nil
}

func drive[T matrix.Real](c *harness.Case, s shape) {
	x, y := harness.Input[T](c, "x", 2*s.points()), harness.Output[T](c, "y", 2*s.points())
	seed := c.Seed(signalSeed)
	c.Generate(func() { datasets.Fill(x.Data, func(i int) T { return T(seed.Between(i, -1, 1)) }) })
	y.Shaped(harness.Along("transform", s.batch), harness.Along("z", s.extents[2]), harness.Along("y", s.extents[1]),
		harness.Along("x", s.extents[0]), harness.Along("part", 2))
	y.Expect(check(s, x.Data))

	matrix.DefineReal[T](c)
	switch c.Kind() {
	case "gpu":
		inLocalTiles(c, s, x, y)
	case "cpu":
		inCachedTiles(c, s, x, y)
	default:
		byRadices(c, s, x, y)
	}
	// 5·n·log₂ n operations is the usual count for any length, though it is exact only for radix 2.
	c.Work(harness.Work{
		Bytes: 4 * s.points() * matrix.Bytes[T](), Items: s.batch, Arithmetic: matrix.Arithmetic[T](),
		Flops: int(5 * float64(s.points()) * math.Log2(float64(s.length()))),
	})
}
