package spmv

import (
	"math"

	"clsuite/harness/verify"
)

func (in input) check(got []float32) verify.Result {
	return verify.WithinAndStored(got, in.stored, in.reference)
}

// reference returns one element of y, and the error that the manifest allows it.
func (in input) reference(row int) (value, allowed float64) {
	var magnitude, squares, flushed float64
	first, end := in.starts[row], in.starts[row+1]
	for entry := first; entry < end; entry++ {
		a, x := float64(in.values[entry]), float64(in.x[in.columns[entry]])
		value += a * x
		magnitude += math.Abs(a * x)
		squares += a * x * a * x
		// Either factor, the product or the sum may be flushed.
		flushed += verify.Underflow32 * (math.Abs(a) + math.Abs(x) + 2)
	}
	roundings := float64(end - first + 1)
	allowed = math.Expm1(roundings*verify.Roundoff32) * magnitude
	if in.random {
		// The worst case would let a very long row, whose terms mostly cancel, pass as zero.
		allowed = min(allowed, 4*math.Sqrt(roundings)*verify.Roundoff32*8*math.Sqrt(squares))
	}
	return value, allowed + flushed
}
