// Package axpy computes y = αx + y.
package axpy

import (
	"fmt"
	"math"

	"clsuite/harness"
	"clsuite/harness/verify"
)

// maxLanes is the width of OpenCL's widest vector.
const maxLanes = 16

// Drive declares one case.
func Drive(c *harness.Case) error {
	switch c.Text("type") {
	case "half":
		return drive[float32](c, half, 1)
	case "double":
		return drive[float64](c, double, 1)
	case "complex-float":
		return drive[float32](c, single, 2)
	case "complex-double":
		return drive[float64](c, double, 2)
	}
	return drive[float32](c, single, 1)
}

// drive declares a case whose kernels take α as a pair of A.
func drive[A float32 | float64, T verify.Number](c *harness.Case, p precision[T], parts int) error {
	xLayout, yLayout := layouts(c)
	alpha := complex(c.Float("alpha"), float64(parts-1)*c.Float("alpha_imag"))
	if math.Abs(real(alpha))+math.Abs(imag(alpha)) > p.largest/2 {
		return fmt.Errorf("parameter alpha is %v, and could overflow the type %s", alpha, c.Text("type"))
	}
	size, width := c.GroupSize("WGS"), c.Fit("VW", maxLanes/parts)
	if width&(width-1) != 0 {
		return fmt.Errorf("define VW is %d, and must be a power of two", width)
	}
	n, tile := yLayout.n, size*width*c.Fit("WPT", math.MaxInt32/(size*width))
	if c.Text("form") == "exact" && n%tile != 0 {
		c.Skip("the exact form needs an n that is a multiple of WGS*WPT*VW, which is %d", tile)
	}

	x := harness.Input[T](c, "x", parts*xLayout.length())
	y := harness.Input[T](c, "y", parts*yLayout.length())
	c.Generate(func() {
		p.generate(x.Data, c.Seed(xSeed))
		p.generate(y.Data, c.Seed(ySeed))
	})
	alphas := p.alphas(alpha, yLayout.batches, c.Seed(alphaSeed))
	input := &problem[T]{p, parts, alphas, x.Data, y.Data, xLayout, yLayout}
	y.ExpectBlocks(func(first int, got []T) verify.Result {
		return verify.Within(got, func(i int) (float64, float64) { return input.want(first + i) })
	})

	c.Define("REAL_BYTES", p.bytes)
	c.Define("HALF_ARITHMETIC", c.Device().Has("cl_khr_fp16"))
	c.Define("PARTS", parts)
	c.Define("LANES", parts*width)
	launch[A](c, input, harness.Groups(harness.CeilDiv(n, tile), size), x, y)

	elements := n * yLayout.batches
	c.Work(harness.Work{
		Bytes: 3 * elements * parts * p.bytes, Items: elements,
		Flops: 2 * elements * parts * parts, Arithmetic: p.arithmetic,
	})
	return nil
}

func launch[A float32 | float64, T verify.Number](c *harness.Case, p *problem[T], tiles harness.Range, x, y *harness.Buffer[T]) {
	var alphas []A
	var xStarts, yStarts []uint64
	for batch, alpha := range p.alphas {
		alphas = append(alphas, A(real(alpha)), A(imag(alpha)))
		xStarts = append(xStarts, uint64(p.xLayout.start(xSlot(batch, len(p.alphas)))))
		yStarts = append(yStarts, uint64(p.yLayout.start(batch)))
	}
	n, alpha := c.Index(p.yLayout.n), [2]A(alphas)

	switch c.Text("form") {
	case "vector":
		c.Launch("axpy_vector", tiles, n, alpha, x, y)
	case "exact":
		c.Launch("axpy_exact", tiles, alpha, x, y)
	case "strided":
		c.Launch("axpy_strided", tiles, n, alpha, x, c.Index(int(xStarts[0])), c.Index(p.xLayout.inc),
			y, c.Index(int(yStarts[0])), c.Index(p.yLayout.inc))
	case "batched":
		c.Launch("axpy_batched", tiles.By(harness.Groups(len(p.alphas), 1)), n, harness.InputFrom(c, "alphas", alphas),
			x, harness.InputFrom(c, "x_offsets", xStarts), y, harness.InputFrom(c, "y_offsets", yStarts))
	}
}
