package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"clsuite/harness/internal/record"

	"gonum.org/v1/gonum/floats"
)

func TestVerdictsOnTimes(t *testing.T) {
	const id = "a/cpu/default"
	tight := func(factor float64) *record.Case { return passing(id, around(factor, 0.01)...) }
	gated := func(c *record.Case) *record.Case { c.TimingMethod = "gated-events"; return c }
	manySamples := func(ns int64) *record.Case {
		c := passing(id, float64(ns))
		c.Rounds[0].SamplesNS = slices.Repeat([]int64{ns}, 1000)
		return c
	}
	stalled := func(c *record.Case) *record.Case {
		for i, round := range c.Rounds {
			c.Rounds[i].SamplesNS = record.Samples{1e6, round.SamplesNS[0], round.SamplesNS[0]}
		}
		return c
	}
	for name, test := range map[string]struct {
		base, next *record.Case
		want       Verdict
		reason     string
	}{
		"unchanged":                       {tight(1), tight(1), Same, ""},
		"all rounds tied":                 {passing(id, 5, 5, 5, 5), passing(id, 5, 5, 5, 5, 5), Same, ""},
		"tied, and slower":                {passing(id, 5, 5, 5, 5), passing(id, 9, 9, 9, 9, 9), Slower, ""},
		"significant, but small":          {tight(1), tight(1.03), Same, ""},
		"slower":                          {tight(1), tight(1.1), Slower, ""},
		"faster":                          {tight(1), tight(0.9), Faster, ""},
		"slower, with one lucky round":    {tight(1), passing(id, append(around(2, 0.01), 9e5)...), Slower, ""},
		"one bad round":                   {tight(1), passing(id, append(around(1, 0.01), 9e7)...), Same, ""},
		"on the threshold":                {tight(1), tight(1.05), Unsure, "--threshold 6% would"},
		"noisy":                           {passing(id, around(1, 0.2)...), passing(id, around(1, 0.2)...), Unsure, "rounds a side would settle it"},
		"samples are no evidence":         {manySamples(1000), manySamples(2000), Unsure, "it takes 4 a side"},
		"a time without rounds":           {&record.Case{ID: id, Status: record.Pass, KernelNS: 5}, tight(1), Unsure, "too few rounds"},
		"a slower machine":                {withControl(tight(1), 1), withControl(tight(1.6), 1.5), Unsure, "machine itself was 1.50× slower"},
		"a faster machine hides a change": {withControl(tight(1), 2), withControl(tight(1), 1), Unsure, "machine itself was 2.00× faster"},
		"waiting for a busy core":         {withControl(tight(1), 1), withControl(stalled(tight(4)), 1.2), Unsure, "machine itself"},
		"the fastest samples disagree":    {withControl(tight(2), 1), withControl(stalled(tight(8)), 1.2), Unsure, "machine itself"},
		"slower than the machine":         {withControl(tight(1), 1), withControl(tight(2), 1.2), Slower, ""},
		"a GPU on a slower host":          {gated(withControl(tight(1), 1)), gated(withControl(tight(1.1), 3)), Slower, ""},
	} {
		row := Results(result(test.base), result(test.next), DefaultThreshold).Rows[0]
		if row.Verdict != test.want || !strings.Contains(row.Reason, test.reason) {
			t.Errorf("%s: %s (%s), want %s (%s)", name, row.Verdict, row.Reason, test.want, test.reason)
		}
		if row.Low > 0 && (row.Ratio < row.Low || row.Ratio > row.High) {
			t.Errorf("%s: the ratio %g is outside %s", name, row.Ratio, row.IntervalText())
		}
	}
}

func TestOnlyAStoredBaselineAllowsForDrift(t *testing.T) {
	side := func(factor float64) *record.Result { return result(passing("a/cpu/default", around(factor, 0.06)...)) }
	if got := Results(side(1), side(1.15), DefaultThreshold).Rows[0].Verdict; got != Unsure {
		t.Errorf("stored: %s", got)
	}
	if got := Results(interleaved(side(1)), interleaved(side(1.15)), DefaultThreshold).Rows[0].Verdict; got != Slower {
		t.Errorf("interleaved: %s", got)
	}
}

// inConditions marks the case's rounds, and returns them.
func inConditions(c *record.Case, probe, exchange int64) []record.Round {
	for i := range c.Rounds {
		c.Rounds[i].ProbeNS, c.Rounds[i].ExchangeNS, c.Rounds[i].ControlNS = probe, exchange, 1e7
	}
	return c.Rounds
}

func TestTheStateOfTheCoresIsNoChange(t *testing.T) {
	const id = "a/cpu/default"
	quiet := func(factor float64) []record.Round {
		return inConditions(passing(id, around(factor, 0.01)...), 54e3, 7e3)
	}
	crowded := func(factor float64) []record.Round {
		return inConditions(passing(id, around(factor, 0.01)...), 104e3, 7e3)
	}
	nudged := func(factor float64) []record.Round {
		return inConditions(passing(id, around(factor, 0.01)...), 59e3, 7e3)
	}
	apart := func(factor float64) []record.Round {
		return inConditions(passing(id, around(factor, 0.01)...), 54e3, 32e3)
	}
	for name, test := range map[string]struct {
		base, next []record.Round
		want       Verdict
	}{
		"neighbours came":                   {quiet(1), crowded(1.9), Unsure},
		"neighbours came, and work doubled": {quiet(1), crowded(3), Slower},
		"the cores moved apart":             {quiet(1), apart(4), Unsure},
		"the cores moved together":          {apart(4), quiet(1), Unsure},
		"more than their distance explains": {quiet(1), apart(6), Slower},
		"some rounds are like the baseline": {quiet(1), slices.Concat(apart(4), apart(4), quiet(1)), Same},
		"and in those the kernel is slower": {quiet(1), slices.Concat(apart(1.3), apart(1.3), quiet(1.3)), Slower},
		"a light neighbour came and went":   {quiet(1), slices.Concat(nudged(1.3), nudged(1.3), quiet(1)), Same},
		"the quietest state decides":        {slices.Concat(crowded(2), quiet(1)), slices.Concat(crowded(3), crowded(3), quiet(1)), Same},
	} {
		base, next := passing(id, 1), passing(id, 1)
		base.Rounds, next.Rounds = test.base, test.next
		if row := Results(result(base), result(next), DefaultThreshold).Rows[0]; row.Verdict != test.want {
			t.Errorf("%s: %s (%s), want %s", name, row.Verdict, row.Reason, test.want)
		}
	}
}

func TestInterleavingCancelsWhatSlowsBothSides(t *testing.T) {
	load := slices.Concat(around(2, 0.5), around(5, 0.5))
	for factor, want := range map[float64]Verdict{1: Same, 1.1: Slower, 0.9: Faster} {
		next := slices.Clone(load)
		floats.Scale(factor, next)
		c := Results(interleaved(result(passing("a", load...))), interleaved(result(passing("a", next...))), DefaultThreshold)
		if got := c.Rows[0].Verdict; got != want {
			t.Errorf("at %g×: %s, want %s", factor, got, want)
		}
	}
}

func TestPairsDecideWhereTheMediansFallOnTwoSpeeds(t *testing.T) {
	base := slices.Concat(around(1, 0.01), []float64{1e6}, around(2, 0.01))
	next := slices.Concat(around(1, 0.01), []float64{2e6}, around(2, 0.01))
	row := Results(interleaved(result(passing("a", base...))), interleaved(result(passing("a", next...))), DefaultThreshold).Rows[0]
	if row.Verdict != Same || row.Ratio < 0.99 || row.Ratio > 1.01 {
		t.Errorf("%s at %g", row.Verdict, row.Ratio)
	}
}

func TestMoreRowsNeedMoreEvidence(t *testing.T) {
	for rows, want := range map[int]Verdict{30: Slower, 85: Slower, 86: Unsure} {
		base, next := result(), result()
		for i := range rows {
			id := fmt.Sprintf("kernel%d/cpu/default", i)
			base.Cases, next.Cases = append(base.Cases, passing(id, around(1, 0.01)...)), append(next.Cases, passing(id, around(1, 0.01)...))
		}
		next.Cases[0] = passing(next.Cases[0].ID, around(2, 0.01)...)
		row := Results(base, next, DefaultThreshold).Rows[0]
		if row.Verdict != want || want == Unsure && !strings.Contains(row.Reason, "8 a side") {
			t.Errorf("%d rows: %s (%s), want %s", rows, row.Verdict, row.Reason, want)
		}
	}
}
