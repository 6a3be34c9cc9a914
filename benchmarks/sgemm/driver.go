// Package sgemm multiplies two dense matrices in single precision: C = A·B.
//
// As in Parboil, the inputs are A and the transpose of B, and all matrices are column-major.
package sgemm

import (
	"io"

	"clsuite/harness"
	"clsuite/harness/verify"
)

// Drive declares one case.
func Drive(c *harness.Case) error {
	load := generate
	if c.Folder() != nil {
		load = read
	}
	p, err := load(c)
	if err != nil {
		return err
	}
	out := harness.Output[float32](c, "c", p.m*p.n).Shaped(harness.Along("column", p.n), harness.Along("row", p.m))
	if c.SecondInput() {
		out.Expect(p.drawSecond(c.Seed(secondSeed)))
	} else {
		out.Expect(verify.WithRMS(p.check(harness.CachedTimed(c, "product", p.reference)), p.element))
	}
	c.Save("matrix3.txt", func(w io.Writer) error { return writeMatrix(w, dense{p.m, p.n, out.Result()}) })

	c.Work(harness.Work{Bytes: 4 * (p.m*p.k + p.n*p.k + p.m*p.n), Flops: 2 * p.m * p.n * p.k})
	switch c.Kind() {
	case "gpu":
		return p.launchByShape(c, out)
	case "cpu":
		return p.launchOnCPU(c, out)
	}
	return p.launchTiles(c, out)
}

type floats = *harness.Buffer[float32]

// A problem is A of m × k and Bᵀ of n × k.
type problem struct {
	m, n, k int
	a, bt   *harness.Buffer[float32]
	// random is set where the elements are independent, and so are the rounding errors.
	random bool
	// stored is the dataset's own C, if it has one.
	stored []float32
}
