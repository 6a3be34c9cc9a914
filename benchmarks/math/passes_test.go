package math

import (
	"slices"
	"testing"

	"clsuite/harness/verify"
)

// sumOf does as the kernel does, with the reference's results. It makes pass p with the arguments call(p).
func (r rules) sumOf(passes int, call func(pass int) arguments) float64 {
	var reals, integers uint64
	for _, out := range r.outputs {
		results := [2]float64{r.answers(out, call(0))[0].Nearest, r.answers(out, call(1))[0].Nearest}
		for pass := range passes {
			switch result := results[pass%2]; {
			case out.buffer == "integer":
				integers += uint64(int64(result))
			case r.called == "nan":
				reals += r.toBits(infinity)
			default:
				reals += r.toBits(result)
			}
		}
	}
	if r.format == double {
		reals += reals >> 32
	}
	return float64(uint32(reals + integers))
}

// An H100 makes 264 passes.
func TestTheSumsOfEveryFunctionShowSkippedCalls(t *testing.T) {
	const passes, calls = 264, 32
	// These do not depend on the bit that is flipped.
	ofExponent := []string{"nan", "ilogb", "logb"}
	toWhole := []string{"ceil", "floor", "rint", "round", "trunc"}
	for name := range functions {
		all := []rules{rulesOf(name, single, fullDevice)}
		if !all[0].isApproximation() {
			all = append(all, rulesOf(name, half, fullDevice), rulesOf(name, double, fullDevice))
		}
		if relaxedBounds[name] != nil {
			all = append(all, rulesOf(name, single, fullDevice, "-cl-fast-relaxed-math"))
		}
		for _, r := range all {
			timed, second := repetition{passes, 0}, repetition{passes, 1 << r.flipPlace()}
			showsSkip, showsOneCall := false, slices.Contains(ofExponent, name) || r.format == double && slices.Contains(toWhole, name)
			for i := range calls {
				a := generator{r.format, r.function, 1}.typicalCall(i)
				same := func(int) arguments { return a }
				inTurn := func(pass int) arguments { return []arguments{a, second.flipped(r, a)}[pass] }
				accepts := func(p repetition, sum float64) bool {
					return slices.ContainsFunc(p.sums(r, a), func(answer verify.Answer) bool { return answer.Holds(sum) })
				}
				if !accepts(timed, r.sumOf(passes, same)) || !accepts(second, r.sumOf(passes, inTurn)) {
					t.Errorf("%s%v in %s: the right sum is refused", name, a, r.name)
				}
				showsSkip = showsSkip || !accepts(timed, r.sumOf(passes-1, same))
				if showsOneCall = showsOneCall || !accepts(second, r.sumOf(passes, same)); showsSkip && showsOneCall {
					break
				}
			}
			if !showsSkip || !showsOneCall {
				t.Errorf("%s in %s (relaxed: %v): a skipped pass shows: %v, and one call for all passes: %v",
					name, r.name, r.relaxed, showsSkip, showsOneCall)
			}
		}
	}
}
