// Package hgemm multiplies two matrices of halves with sums in float32: C = A·B.
//
// As in a language model's layer, the inputs are A and the transpose of B, and all matrices are row-major.
package hgemm

import (
	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/matrix"

	"github.com/x448/float16"
)

const (
	aSeed datasets.Seed = iota + 3300
	bSeed
	secondSeed
)

// The second input's sums are exact up to longestSum terms.
const halfBytes, longestSum = 2, 1 << 22

type halves = *harness.Buffer[float16.Float16]

// A shape is that of A, m × k, and of Bᵀ, n × k.
type shape struct{ m, n, k int }

type problem struct {
	shape
	a, bt, c halves
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	p := problem{shape: shape{matrix.Extent(c, "m"), matrix.Extent(c, "n"), c.SizeUpTo("k", longestSum)}}
	p.a, p.bt = harness.Input[float16.Float16](c, "a", p.m*p.k), harness.Input[float16.Float16](c, "bt", p.n*p.k)
	p.c = harness.Output[float16.Float16](c, "c", p.m*p.n).Shaped(harness.Along("row", p.m), harness.Along("column", p.n))
	reference := harness.CachedTimed(c, "product", func() []float64 { return multiply(p.a.Data, p.bt.Data, p.k) })
	if c.SecondInput() {
		p.c.Expect(p.drawSecond(c.Seed(secondSeed)))
	} else {
		c.Generate(func() {
			fillUniform(p.a.Data, aSeed)
			fillUniform(p.bt.Data, bSeed)
		})
		p.c.Expect(p.check(reference))
	}

	if c.Kind() == "gpu" {
		return p.launchByShape(c)
	}
	return p.launchPortable(c)
}

// fillUniform draws elements of both signs. They keep the sums small, so that one lost term shows.
func fillUniform(values []float16.Float16, seed datasets.Seed) {
	datasets.Fill(values, func(i int) float16.Float16 { return float16.Fromfloat32(float32(seed.Between(i, -1, 1))) })
}

func (s shape) work(arithmetic string) harness.Work {
	return harness.Work{Bytes: halfBytes * (s.m*s.k + s.n*s.k + s.m*s.n), Flops: 2 * s.m * s.n * s.k, Arithmetic: arithmetic}
}
