package verify

import (
	"math"
	"sync"

	"clsuite/datasets"
)

const (
	// rmsSample elements give a root mean square to within a few percent.
	rmsSample               = 1024
	rmsSeed   datasets.Seed = 1
)

// WithRMS adds to a check of each element a bound on the root mean square of the errors. An
// element's worst case grows with the length of its sum and its usual error only with the root of
// that, so this finds small faults that touch many elements.
//
// want(i) gives an element's value, and the largest standard deviation that a right answer's error
// can have there. In those units the root mean square may be 1.25 + 5/√n, over n different values:
// the first term is a margin, and chance exceeds the second less than once in 10⁵.
//
// It is taken over a fixed sample of up to 1024 elements, less those whose deviation is 0 or not
// finite. want is called once for each, from several goroutines, so it may be slow.
func WithRMS[T float32 | float64](each func(got []T) Result, want func(i int) (value, deviation float64)) func(got []T) Result {
	var once sync.Once
	var s sample
	return func(got []T) Result {
		r := each(got)
		if r.Mismatches > 0 {
			return r
		}
		once.Do(func() { s = newSample(len(got), want) })
		if len(s.elements) == 0 {
			return r
		}
		var squares float64
		for _, e := range s.elements {
			off := (float64(got[e.index]) - e.value) / e.deviation
			squares += off * off
		}
		share := math.Sqrt(squares/float64(len(s.elements))) / s.limit
		if r.RMSShare = finite(share); !(share <= 1) {
			failure := Fail("each element is within its own bound, but the root mean square of the errors is %.3g times what rounding explains", share)
			r.Mismatches, r.first = failure.Mismatches, failure.first
		}
		return r
	}
}

type sample struct {
	elements []estimate
	limit    float64
}

type estimate struct {
	index            int
	value, deviation float64
}

// newSample draws one element from each of equal parts of the buffer. A fixed stride could stay in
// one column of a matrix.
func newSample(n int, want func(i int) (value, deviation float64)) (s sample) {
	drawn := make([]estimate, min(n, rmsSample))
	datasets.Fill(drawn, func(part int) (e estimate) {
		start, end := n*part/len(drawn), n*(part+1)/len(drawn)
		e.index = start + rmsSeed.Below(part, end-start)
		e.value, e.deviation = want(e.index)
		return e
	})
	// Elements with the same sum have the same error, so they count as one independent value.
	different := map[float32]bool{}
	for _, e := range drawn {
		if finite(e.deviation) > 0 && finite(e.value) == e.value {
			s.elements = append(s.elements, e)
			fraction, _ := math.Frexp(math.Abs(e.value))
			different[float32(fraction)] = true
		}
	}
	s.limit = 1.25 + 5/math.Sqrt(float64(len(different)))
	return s
}

// Sum32 returns the sum of terms, and for WithRMS the deviation of that sum in float32, in the
// worst order, with each term rounded once or fused into its addition.
//
// No partial sum exceeds the terms of one sign together, so an addition errs by at most half an ulp
// of that. Such errors add in squares if they are independent. But the error of adding a term is
// set by its remainder modulo the ulp, so terms with like remainders, such as equal or tiny ones,
// err the same way each time. Those add in full.
//
// Allowing for the worst order has a price: a small fault can hide in a very long sum.
func Sum32(terms []float64) (sum, deviation float64) {
	var magnitude, count float64
	for _, term := range terms {
		if term != 0 {
			sum, magnitude, count = sum+term, magnitude+math.Abs(term), count+1
		}
	}
	if finite(magnitude) == 0 {
		return sum, 0
	}
	_, exponent := math.Frexp(max((magnitude+math.Abs(sum))/2, Underflow32))
	ulp := math.Ldexp(Roundoff32, exponent)

	const bins = 8
	var remainders [bins]float64
	var inexact float64
	for _, term := range terms {
		if ulps := math.Abs(term) / ulp; ulps != math.Floor(ulps) {
			remainders[int(ulps*bins)%bins]++
			inexact++
		}
	}
	// This counts the pairs of terms that share a bin, less what chance explains.
	alike := -inexact * (inexact/bins + 2)
	for _, inBin := range remainders {
		alike += inBin * inBin
	}
	// Rounding the terms themselves adds no more than two additions do.
	return sum, ulp*math.Sqrt((count+2)/12+max(alike, 0)/3) + 2*count*Underflow32
}

// finite returns x, or 0 if x is infinite or NaN.
func finite(x float64) float64 {
	if math.Abs(x) <= math.MaxFloat64 {
		return x
	}
	return 0
}
