package math

import (
	"fmt"
	"math"
	"sync"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"
)

// A repetition describes the passes of the typical calls. The kernel adds up the bit patterns of each element's results,
// and that sum shows a pass that was skipped.
//
// On the timed input all passes have the same arguments, so one call could serve for all of them. On the second input,
// every other pass therefore has the bit flip of its arguments inverted.
type repetition struct {
	passes int
	flip   uint32
}

// flipPlace is the highest bit of the fraction, which changes nearly every result. In a double it is a bit of the low word,
// since a GPU would otherwise have more to do in each pass than for a constant sign and exponent.
func (f *format) flipPlace() int { return min(f.digits, single.digits) - 2 }

// flipped returns the arguments of the odd passes.
func (p repetition) flipped(r rules, a arguments) arguments {
	for _, operand := range r.operands {
		if x := a.named(operand); operand == 'k' {
			a = a.with(operand, float64(int32(x)^int32(p.flip>>r.flipPlace())))
		} else {
			a = a.with(operand, r.fromBits(r.toBits(x)^uint64(p.flip)))
		}
	}
	return a
}

// declareSums declares the output that holds the sums.
func (p repetition) declareSums(c *harness.Case, in input) *harness.Buffer[uint32] {
	answers := sync.OnceValue(func() [][]verify.Answer {
		all := make([][]verify.Answer, len(in.distinct))
		datasets.Fill(all, func(i int) []verify.Answer {
			// A hard call has only one pass.
			if i < in.hard {
				return anySum
			}
			return p.sums(in.rules, in.distinct[i])
		})
		return all
	})
	name := func(i int) string { return fmt.Sprintf("the checksum of %d passes of %s", p.passes, in.describe(i)) }
	sums := harness.Output[uint32](c, "sums", in.count)
	sums.Expect(func(got []uint32) verify.Result {
		all := answers()
		return verify.InULP(got, func(i int) []verify.Answer { return all[in.distinctIndex(i)] }, name)
	})
	return sums
}

var anySum = []verify.Answer{{Range: verify.Range{High: math.MaxUint32}}}

// sums returns what the passes of a call may add up to. That is two ranges where the sum wraps around.
func (p repetition) sums(r rules, a arguments) []verify.Answer {
	var reals, integers uint64
	var width float64
	for i, call := range []arguments{a, p.flipped(r, a)} {
		times := (p.passes + 1 - i) / 2
		for _, out := range r.outputs {
			low, more := r.patterns(out, call)
			if width += float64(float64(times) * more); out.buffer == "integer" {
				integers += uint64(times) * low
			} else {
				reals += uint64(times) * low
			}
		}
	}
	if width >= math.MaxUint32 {
		return anySum
	}
	if r.format == double {
		reals += reals >> 32
	}
	low := float64(uint32(reals + integers))
	middle := float64(uint32(reals + integers + uint64(width/2)))
	answers := []verify.Answer{{Range: verify.Range{Low: low, High: low + width}, Nearest: middle}}
	if wrapped := low + width - (1 << 32); wrapped >= 0 {
		answers = append(answers, verify.Answer{Range: verify.Range{High: wrapped}, Nearest: middle})
	}
	return answers
}

// patterns returns the lowest bit pattern that one call may add to a sum, and how much more it may add.
func (r rules) patterns(out output, a arguments) (low uint64, more float64) {
	// A NaN's sign and payload are the runtime's choice, so the kernel counts only the exponent of nan's results.
	if r.called == "nan" {
		return r.toBits(infinity) - 1, 2
	}
	answers := r.answers(out, a)
	all := answers[0].Range
	for _, answer := range answers {
		all = all.Join(answer.Range)
	}
	switch {
	case math.IsNaN(all.Low) || all == verify.Anything:
		return 0, math.MaxUint32
	case out.buffer == "integer":
		return uint64(int64(all.Low)), all.High - all.Low
	case math.Signbit(all.Low) != math.Signbit(all.High):
		return 0, math.MaxUint32
	}
	// The sums only count the calls. Errors are judged by the results, so one that is a little too large does not show here.
	slack := uint64(1) << min(r.bits/2-5, 12)
	ends := [2]uint64{r.toBits(r.narrow(all.Low)), r.toBits(r.narrow(all.High))}
	low = min(ends[0], ends[1])
	return low - slack, float64(max(ends[0], ends[1]) - low + 2*slack)
}
