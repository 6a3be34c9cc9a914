package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

// beside compares two cases next to one that is the same, whose pass must not cover for them.
func beside(base, next *record.Case, edits ...func(base, next *record.Result)) *Comparison {
	was, now := result(timed("other", 1), base), result(timed("other", 1), next)
	for _, run := range []*record.Result{was, now} {
		run.Cases = slices.DeleteFunc(run.Cases, func(c *record.Case) bool { return c == nil })
	}
	for _, edit := range edits {
		edit(was, now)
	}
	return Results(was, now, DefaultThreshold)
}

func with(c *record.Case, edit func(*record.Case)) *record.Case {
	edit(c)
	return c
}

func shared(c *record.Case) {
	for i := range c.Rounds {
		c.Rounds[i].SharedDevice = true
	}
}

func TestOnlyEvidencePasses(t *testing.T) {
	otherInput := func(c *record.Case) { c.InputSHA256 = "other" }
	warn := func(code record.WarningCode) func(*record.Case) { return func(c *record.Case) { c.Warn(code, "text") } }
	for name, test := range map[string]struct {
		base, next *record.Case
		want       evidence.Finding
	}{
		"same":             {timed("a", 1), timed("a", 1), evidence.Good},
		"faster":           {timed("a", 1), timed("a", 0.5), evidence.Good},
		"fixed":            {ended("a", record.Wrong), timed("a", 1), evidence.Good},
		"added":            {nil, timed("a", 1), evidence.Good},
		"skipped in both":  {ended("a", record.Skipped), ended("a", record.Skipped), evidence.Good},
		"a close bound":    {timed("a", 1), passing("a", around(1.2, 0.2)...), evidence.Doubtful},
		"a warning":        {timed("a", 1), with(timed("a", 1), warn(record.IdleDefine)), evidence.Doubtful},
		"a loose bound":    {withControl(timed("a", 1), 1), withControl(timed("a", 3), 3), evidence.Unproven},
		"two rounds":       {passing("a", 100, 100), passing("a", 100, 100), evidence.Unproven},
		"another input":    {timed("a", 1), with(timed("a", 77), otherInput), evidence.Unproven},
		"a GPU neighbour":  {timed("a", 1), with(timed("a", 2), shared), evidence.Unproven},
		"another runtime":  {timed("a", 1), with(timed("a", 1), warn(record.RuntimeNotLoaded)), evidence.Unproven},
		"slower":           {timed("a", 1), timed("a", 2), evidence.Slower},
		"missing":          {timed("a", 1), nil, evidence.Failed},
		"skipped only now": {timed("a", 1), ended("a", record.Skipped), evidence.Failed},
	} {
		c := beside(test.base, test.next)
		if got := c.Evidence().Verdict(); got != test.want || (got == evidence.Unproven) != (len(c.Unproven) == 1) {
			t.Errorf("%s: the finding is %d, want %d: %q, %v", name, got, test.want, verdicts(c), c.Unproven)
		}
	}
	for name, edit := range map[string]func(base, next *record.Result){
		"the baseline": func(base, _ *record.Result) { base.Unfinished = true },
		"the new run":  func(_, next *record.Result) { next.Unfinished = true },
	} {
		if c := beside(nil, nil, edit); len(c.Unproven) != 1 || c.Unproven[0].Subject != name {
			t.Errorf("%s was cut short, and unproven are %v", name, c.Unproven)
		}
	}
	idle := result(with(ended("a", record.Skipped), warn(record.IdleDefine)))
	if got := Results(idle, idle, DefaultThreshold).Evidence().Verdict(); got != evidence.Skipped {
		t.Errorf("with every case skipped, the finding is %d", got)
	}
}

func TestAHugeChangeIsAChange(t *testing.T) {
	// waiting leaves one sample of each round as fast as before.
	waiting := func(c *record.Case) {
		for i, round := range c.Rounds {
			c.Rounds[i].SamplesNS = record.Samples{1e6, round.SamplesNS[0], round.SamplesNS[0]}
		}
	}
	gate := func(c *record.Case) { c.TimingMethod = record.GatedEvents }
	idle := func() *record.Case { return withControl(timed("a", 1), 1) }
	for name, test := range map[string]struct {
		base, next *record.Case
		huge       bool
	}{
		"one round":             {passing("a", 100e3), passing("a", 2000e3), true},
		"two rounds":            {passing("a", 100, 120), passing("a", 86900, 99000), true},
		"two rounds, and 5×":    {passing("a", 100e3, 120e3), passing("a", 500e3, 600e3), false},
		"a sleeping thread":     {passing("a", 581), passing("a", 13500), false},
		"the same time, gated":  {with(passing("a", 581), gate), with(passing("a", 13500), gate), true},
		"a very busy host":      {idle(), withControl(timed("a", 300), 200), true},
		"no more than the load": {idle(), withControl(timed("a", 20), 20), false},
		"waiting for a core":    {idle(), with(withControl(timed("a", 3000), 3), waiting), false},
		"a neighbour":           {idle(), with(timed("a", 20), shared), false},
		"far past a neighbour":  {idle(), with(timed("a", 200), shared), true},
	} {
		bothWays := map[Verdict][2]*record.Case{Slower: {test.base, test.next}, Faster: {test.next, test.base}}
		for want, sides := range bothWays {
			row := Results(result(sides[0]), result(sides[1]), DefaultThreshold).Rows[0]
			if !test.huge {
				want = Unsure
			}
			if row.Verdict != want || want == Unsure && row.Low > hugeFactor {
				t.Errorf("%s: %s in %s, want %s", name, row.Verdict, IntervalText(row.Low, row.High), want)
			}
		}
	}
	for base, want := range map[float64]Verdict{100e3: Slower, 581: Unsure} {
		inTurn := Results(interleaved(result(passing("a", base))), interleaved(result(passing("a", 23*base))), DefaultThreshold)
		if inTurn.Count(want) != 1 {
			t.Errorf("one interleaved round of %g ns: %q, want %s", base, verdicts(inTurn), want)
		}
	}
}

func TestAChangedCheckIsNamedAndNeverFaster(t *testing.T) {
	checked := func(factor float64, tolerance, expectation, reference string) *record.Case {
		c := timed("a", factor)
		if c.Check = (record.Check{Tolerance: tolerance, ExpectationSHA256: expectation}); reference != "" {
			c.Reference = &record.Reference{Variant: "plain", SourceSHA256: reference, Device: fmt.Sprint(factor)}
		}
		return c
	}
	for _, test := range []struct {
		was, now [3]string
		changed  string
	}{
		{[3]string{"exact", "e", ""}, [3]string{"y: abs 2", "e", ""}, "tolerance"},
		{[3]string{"y: mean 1e-06", "", ""}, [3]string{"y: mean 2", "", ""}, "tolerance"},
		{[3]string{"exact", "e", ""}, [3]string{"exact", "f", ""}, "expectation"},
		{[3]string{"", "", "r"}, [3]string{"exact", "e", "s"}, "reference"},
		{[3]string{"", "", ""}, [3]string{"exact", "e", "s"}, "reference"},
		{[3]string{"", "", ""}, [3]string{"y: abs 2", "e", ""}, ""},
		{[3]string{"exact", "e", "r"}, [3]string{"exact", "e", "r"}, ""},
	} {
		for factor, want := range map[float64]Verdict{0.5: Faster, 1.01: Same, 2: Slower} {
			if want == Faster && test.changed != "" {
				want = Incomparable
			}
			base := checked(1, test.was[0], test.was[1], test.was[2])
			next := checked(factor, test.now[0], test.now[1], test.now[2])
			c := Results(result(base), result(next), DefaultThreshold)
			row := c.Rows[0]
			named := strings.Contains(row.Explanation(), test.changed) &&
				strings.Contains(fmt.Sprint(c.Differences), test.changed)
			if row.Verdict != want || row.ChangedCheck != test.changed || !named {
				t.Errorf("%+v at %g×: %s (%s), with %v", test, factor, row.Verdict, row.Explanation(), c.Differences)
			}
		}
	}
}

func TestBurnsAreComparedByTheirSustainedRates(t *testing.T) {
	burn := func(device string, rate float64) *record.Result {
		r := result(with(passing("burn/mix/default"), func(c *record.Case) {
			c.Burn = &record.Burn{Unit: "FLOP", BurstRate: 100, SustainedRate: rate, Seconds: 1}
			for _, share := range slices.Concat(around(1e-6, 0.02), around(1e-6, 0.02)) {
				c.Burn.Series = append(c.Burn.Series, record.BurnPoint{Rate: rate * share})
			}
		}))
		r.Settings.Burn, r.Device.Type = 1e9, device
		return r
	}
	faulty, brief, small := burn("gpu", 100), burn("gpu", 100), burn("gpu", 100)
	faulty.Telemetry = &record.Telemetry{After: map[record.Counter]int64{record.UncorrectedECC: 1}}
	brief.Cases[0].Burn.Seconds, small.Cases[0].Burn.WantedBytes = 0.1, 1<<30
	for _, test := range []struct {
		base, next *record.Result
		want       Verdict
	}{
		{burn("gpu", 100), burn("gpu", 82), Slower}, {burn("cpu", 100), burn("cpu", 82), Slower},
		{burn("gpu", 100), burn("gpu", 99), Same}, {burn("cpu", 100), burn("cpu", 92), Unsure},
		{burn("gpu", 82), burn("gpu", 100), Faster}, {burn("gpu", 100), burn("gpu", 0), Incomparable},
		{burn("gpu", 100), faulty, Failed}, {faulty, burn("gpu", 100), Same},
		{burn("gpu", 100), small, Incomparable}, {brief, burn("gpu", 100), Incomparable},
		{burn("gpu", 100), result(timed("burn/mix/default", 1)), Incomparable},
	} {
		if row := Results(test.base, test.next, DefaultThreshold).Rows[0]; row.Verdict != test.want {
			t.Errorf("%g against %g: %s, want %s", row.NewRate, row.BaseRate, row.Verdict, test.want)
		}
	}
}

func TestAResultComparedWithItselfIsGivenNoCause(t *testing.T) {
	for _, name := range []string{"epyc-idle-1", "epyc-idle-2", "epyc-idle-3", "epyc-loaded-1", "busy-cpu"} {
		for _, row := range Results(recorded(t, name), recorded(t, name), DefaultThreshold).Rows {
			if strings.Contains(row.Reason, "busier") || row.Cause != "" {
				t.Errorf("%s: %s: %s", name, row.ID, row.Explanation())
			}
		}
	}
}

// cycled returns a run in which each case has so many of its rounds, and a function that adds more by repeating them.
func cycled(run *record.Result, rounds int) (*record.Result, func([]*record.Case, int) error) {
	made, pool := new(*run), map[*record.Case][]record.Round{}
	made.Cases, made.Settings.Rounds = nil, rounds
	for _, c := range run.Cases {
		empty := new(*c)
		made.Cases, pool[empty], empty.Rounds, empty.Stages = append(made.Cases, empty), c.Rounds, nil, nil
	}
	more := func(cases []*record.Case, rounds int) error {
		for _, c := range cases {
			for from := pool[c]; len(from) > 0 && len(c.Rounds) < rounds; c.Summarise() {
				c.Rounds = append(c.Rounds, from[len(c.Rounds)%len(from)])
			}
		}
		return nil
	}
	_ = more(made.Cases, rounds)
	return made, more
}

// In two of these runs, stencil takes three times as long in two rounds of seven.
func TestUnchangedCodeOnAnIdleCPUPassesByStoredTimes(t *testing.T) {
	runs := []*record.Result{recorded(t, "epyc-idle-1"), recorded(t, "epyc-idle-2"), recorded(t, "epyc-idle-3")}
	for i, base := range runs {
		for j, run := range runs {
			next, more := cycled(run, 7)
			c, _ := Settle(base, next, ByID, DefaultThreshold, Effort{MaxRounds: 28, StopWhenClose: true}, more)
			if c.Evidence().Verdict() > evidence.Doubtful {
				t.Errorf("run %d against run %d: %s %v", j, i, c.Answer(), c.Unproven)
			}
		}
	}
}

func TestAQuickComparisonInTurnGoesOnUntilItHasABound(t *testing.T) {
	for limit, unproven := range map[int]int{0: 1, 28: 0} {
		base, moreBase := cycled(interleaved(result(timed("a", 1))), 3)
		noisy := slices.Concat(slices.Repeat([]float64{5e6, 1e6}, 4), around(1, 0), around(1, 0), around(1, 0))
		next, moreNext := cycled(interleaved(result(passing("a", noisy...))), 3)
		c, _ := Settle(base, next, ByID, DefaultThreshold, Effort{MaxRounds: 12, RoundsForBound: limit},
			func(cases []*record.Case, rounds int) error {
				return errors.Join(moreBase(cases, rounds), moreNext(cases, rounds))
			})
		if len(c.Unproven) != unproven {
			t.Errorf("with up to %d rounds for a bound, it is %s", limit, c.Rows[0].BoundText())
		}
	}
}

func TestExtraRoundsGoToARowWithoutABound(t *testing.T) {
	sharedAtFirst := func(c *record.Case) { shared(&record.Case{Rounds: c.Rounds[:3]}) }
	slowAtFirst := slices.Repeat([]float64{5e6, 1e6}, 6)
	for name, test := range map[string]struct {
		run    *record.Case
		rounds int
	}{
		"many slow rounds": {passing("a", slices.Concat(slowAtFirst, around(1, 0), around(1, 0))...), 28},
		"rounds set aside": {with(timed("a", 1), sharedAtFirst), 6},
	} {
		next, more := cycled(result(test.run), 3)
		effort := Effort{MaxRounds: 12, StopWhenClose: true, RoundsForBound: 28}
		c, _ := Settle(result(timed("a", 1)), next, ByID, DefaultThreshold, effort, more)
		if rounds := len(next.Cases[0].Rounds); len(c.Unproven) > 0 || rounds < test.rounds {
			t.Errorf("%s: after %d rounds, unproven are %v", name, rounds, c.Unproven)
		}
	}
}
