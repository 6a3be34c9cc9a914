package cutcp

import (
	"math"

	"clsuite/harness/verify"
)

// A judge knows what each point may be.
type judge struct {
	want  expectation
	slack float64
}

func (j judge) field(i, field int) float64 { return float64(j.want[fields*i+field]) }

// undecided reports whether rounding may put the nearest atom on either side of the exclusion radius.
func (j judge) undecided(i int) bool { return math.Abs(j.field(i, clearanceField)) <= j.slack }

// expect returns the value of point i, and the error allowed. Of two right values it picks got's.
func (j judge) expect(i int, got float32) (value, allowed float64) {
	excluded := j.field(i, clearanceField) < 0
	if j.undecided(i) {
		excluded = got == 0
	}
	if excluded {
		return 0, 0
	}
	return j.field(i, sumField), j.field(i, allowedField)
}

// apart returns how far two right values of point i can be from each other.
func (j judge) apart(i int) float64 {
	value, allowed := j.expect(i, 1)
	if j.undecided(i) {
		return math.Abs(value) + 2*allowed
	}
	return 2 * allowed
}

func check(got []float32, s system, want expectation, stored *summary) verify.Result {
	j := judge{want, s.distanceError()}
	result := verify.Within(got, func(i int) (float64, float64) { return j.expect(i, got[i]) })
	if stored == nil {
		return result
	}
	return result.And("the dataset's output", j.checkSummary(got, s, *stored))
}

func (j judge) checkSummary(got []float32, s system, stored summary) verify.Result {
	total := float64(summarize(s, got).total)
	allowed := 2 * verify.Roundoff32 * total
	for i := range got {
		allowed += j.apart(i)
	}
	if off := math.Abs(total - float64(stored.total)); off > allowed || math.IsNaN(off) {
		return verify.Fail("the sum of magnitudes is %g, want %g ± %.3g", total, stored.total, allowed)
	}
	lastPlane := len(got) - s.planePoints()
	return verify.Within(got, func(i int) (float64, float64) {
		switch {
		case i < s.planePoints():
			return float64(stored.first[i]), j.apart(i)
		case i >= lastPlane:
			return float64(stored.last[i-lastPlane]), j.apart(i)
		}
		return float64(got[i]), 0
	})
}
