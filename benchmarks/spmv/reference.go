package spmv

import (
	"math"
	"sync"

	"clsuite/datasets"
	"clsuite/harness/verify"
)

func (in input) check() func(got []float32) verify.Result {
	type expectation struct{ value, allowed float64 }
	rows := sync.OnceValue(func() []expectation {
		rows := make([]expectation, in.size())
		datasets.Fill(rows, func(row int) (e expectation) {
			e.value, e.allowed = in.reference(row)
			return e
		})
		return rows
	})
	return verify.WithRMS(func(got []float32) verify.Result {
		want := rows()
		return verify.WithinAndStored(got, in.stored, func(row int) (float64, float64) { return want[row].value, want[row].allowed })
	}, in.element)
}

// element returns one element of y, and the deviation of its sum.
func (in input) element(row int) (value, deviation float64) {
	var terms []float64
	var flushed float64
	for entry := in.starts[row]; entry < in.starts[row+1]; entry++ {
		a, x := float64(in.values[entry]), float64(in.x[in.columns[entry]])
		terms = append(terms, a*x)
		flushed += verify.Underflow32 * (math.Abs(a) + math.Abs(x))
	}
	value, deviation = verify.Sum32(terms)
	return value, deviation + flushed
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
