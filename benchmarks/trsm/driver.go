// Package trsm solves op(A)·X = αB or X·op(A) = αB, for a triangular A and many right-hand sides.
package trsm

import (
	"sync"

	"clsuite/harness"
	"clsuite/harness/kit/matrix"
)

// Drive declares one case.
func Drive(c *harness.Case) error {
	if c.Text("type") == "double" {
		return drive[float64](c)
	}
	return drive[float32](c)
}

func drive[T matrix.Real](c *harness.Case) error {
	s, err := generate[T](c)
	if err != nil {
		return err
	}
	rows, columns := s.a.N, s.rhs
	if c.Text("side") == "right" {
		rows, columns = columns, rows
	}
	x := harness.Output[T](c, "x", rows*columns).Shaped(harness.Along("column", columns), harness.Along("row", rows))
	want := harness.CachedTimed(c, "solution and bounds", s.reference)
	if c.SecondInput() {
		want = sync.OnceValue(s.reference)
	}
	x.Expect(s.check(want))

	n := s.a.N
	c.Work(harness.Work{
		Bytes: (n*(n+1)/2 + 2*n*s.rhs) * matrix.Bytes[T](), Flops: n * n * s.rhs, Arithmetic: matrix.Arithmetic[T](),
	})
	return launch(c, s, x)
}
