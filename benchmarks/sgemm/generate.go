package sgemm

import (
	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

const (
	aSeed datasets.Seed = iota + 800
	bSeed
	secondSeed
)

// generate draws elements of both signs. They keep the sums small, so that one lost term shows.
func generate(c *harness.Case) (problem, error) {
	p := problem{m: matrix.Extent(c, "m"), n: matrix.Extent(c, "n"), k: matrix.Extent(c, "k"), random: true}
	p.a, p.bt = harness.Input[float32](c, "a", p.m*p.k), harness.Input[float32](c, "bt", p.n*p.k)
	c.Generate(func() {
		datasets.Fill(p.a.Data, func(i int) float32 { return float32(aSeed.Between(i, -1, 1)) })
		datasets.Fill(p.bt.Data, func(i int) float32 { return float32(bSeed.Between(i, -1, 1)) })
	})
	return p, nil
}
