// Package trinv inverts the diagonal blocks of a triangular matrix.
package trinv

import (
	"clsuite/harness"
	"clsuite/harness/kit/matrix"
	"clsuite/harness/kit/triangular"
)

// Drive declares one case.
func Drive(c *harness.Case) error {
	if c.Text("type") == "double" {
		drive[float64](c)
	} else {
		drive[float32](c)
	}
	return nil
}

func drive[T matrix.Real](c *harness.Case) {
	n, block := matrix.Extent(c, "n"), c.Int("block")
	offset, padding := c.IntIn("offset", 0, matrix.MaxExtent), c.IntIn("padding", 0, matrix.MaxExtent)
	a := triangular.Declare[T](c, matrix.View{Origin: offset, Down: 1, Across: n + padding})
	c.Generate(func() { a.Fill(a.Random) })

	length := inversesLength(n, block)
	inverses := harness.Output[T](c, "inverses", length)
	inverses.Shaped(harness.Along("block", length/(block*block)), harness.Along("column", block), harness.Along("row", block))
	inverses.Expect(check(a, block))

	invert(c, a, block, inverses)
	c.Work(harness.Work{
		Bytes: (n*(block+1)/2 + length) * matrix.Bytes[T](), Flops: n * block * block / 3, Arithmetic: matrix.Arithmetic[T](),
	})
}
