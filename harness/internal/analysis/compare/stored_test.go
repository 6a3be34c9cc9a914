package compare

import (
	"fmt"
	"strings"
	"testing"

	"clsuite/harness/internal/record"
)

func TestVerdictsOnStoredTimes(t *testing.T) {
	const id = "a/cpu/default"
	tight := func(factor float64) *record.Case { return passing(id, around(factor, 0.01)...) }
	gated := func(c *record.Case) *record.Case { c.TimingMethod = record.GatedEvents; return c }
	// edit changes the first rounds.
	edit := func(c *record.Case, rounds int, change func(*record.Round)) *record.Case {
		for i := range rounds {
			change(&c.Rounds[i])
		}
		c.Summarise()
		return c
	}
	stall := func(r *record.Round) { r.SamplesNS = record.Samples{1e6, r.SamplesNS[0], r.SamplesNS[0]} }
	share := func(r *record.Round) { r.SharedDevice, r.SamplesNS[0] = true, 2*r.SamplesNS[0] }
	cores := func(factor float64, probe, exchange int64) *record.Case {
		return edit(tight(factor), 7, func(r *record.Round) { r.ProbeNS, r.ExchangeNS = probe, exchange })
	}
	by := func(method string) *record.Case {
		c := tight(1)
		c.TimingMethod, c.LaunchesSHA256 = method, "equal"
		return c
	}
	doing := func(flops int, c *record.Case) *record.Case { c.Flops = flops; return c }
	for name, test := range map[string]struct {
		base, next *record.Case
		want       Verdict
		says       string
	}{
		"unchanged":                    {tight(1), tight(1), Same, "stored"},
		"tied, and slower":             {passing(id, 5, 5, 5, 5), passing(id, 9, 9, 9, 9, 9), Slower, ""},
		"significant, but small":       {tight(1), tight(1.03), Same, ""},
		"slower":                       {tight(1), tight(1.1), Slower, ""},
		"faster":                       {tight(1), tight(0.9), Faster, ""},
		"slower, with one lucky round": {tight(1), passing(id, append(around(2, 0.01), 9e5)...), Slower, ""},
		"one bad round":                {tight(1), passing(id, append(around(1, 0.01), 9e7)...), Same, ""},
		"one bad baseline round":       {passing(id, append(around(1, 0.01), 2.2e6)...), tight(2), Slower, ""},
		"on the threshold":             {tight(1), tight(1.05), Unsure, "at most 1.07× slower"},
		"one round":                    {passing(id, 1000), passing(id, 2000), Unsure, "it takes 3 a side"},
		"a time without rounds": {
			&record.Case{ID: id, Status: record.Pass, KernelNS: 1e6}, tight(1), Unsure, "too few rounds",
		},
		"a slower machine": {
			withControl(tight(1), 1), withControl(tight(1.6), 1.5), Unsure, "machine itself was busier",
		},
		"a faster machine": {withControl(tight(1), 2), withControl(tight(2), 1), Slower, ""},
		"waiting for a busy core": {
			withControl(tight(1), 1), withControl(edit(tight(4), 7, stall), 1.3), Unsure, "machine itself",
		},
		"slower than the machine": {withControl(tight(1), 1), withControl(tight(2), 1.2), Slower, ""},
		"SMT contention":          {cores(1, 54e3, 7e3), cores(1.9, 104e3, 7e3), Unsure, "machine itself"},
		"more than contention":    {cores(1, 54e3, 7e3), cores(3, 104e3, 7e3), Slower, ""},
		"a GPU on a slower host": {
			gated(withControl(tight(1), 1)), gated(withControl(tight(1.1), 3)), Slower, "",
		},
		"a neighbour on the GPU":      {gated(tight(1)), edit(gated(tight(1)), 7, share), Unsure, "another process"},
		"a neighbour in the baseline": {edit(gated(tight(1)), 7, share), gated(tight(1)), Unsure, "another process"},
		"a neighbour for a while":     {gated(tight(1)), edit(gated(tight(1)), 4, share), Same, ""},
		"another clock":               {by(record.Events), by(record.WallClock), Incomparable, "is now wall-clock"},
		"no blocking kernel any more": {by(record.GatedEvents), by(record.Events), Incomparable, "was gated-events"},
		"half the work in equal time": {doing(200, tight(1)), doing(100, tight(1)), Slower, "equal work"},
		"twice the work at one rate":  {doing(100, tight(1)), doing(200, tight(2)), Same, "equal work"},
	} {
		row := Results(result(test.base), result(test.next), DefaultThreshold).Rows[0]
		if row.Verdict != test.want || !strings.Contains(row.Explanation(), test.says) {
			t.Errorf("%s: %s (%s), want %s (%s)", name, row.Verdict, row.Explanation(), test.want, test.says)
		}
		if row.Low > 0 && (row.Ratio < row.Low || row.Ratio > row.High) {
			t.Errorf("%s: the ratio %g is outside %s", name, row.Ratio, IntervalText(row.Low, row.High))
		}
	}
}

func TestManyRowsHideNoLargeChange(t *testing.T) {
	for _, rows := range []int{1, 27, 1000} {
		for _, changed := range []int{1, (rows + 1) / 2, rows} {
			base := many(rows, 1)
			base.Device.Type = "cpu"
			c := Results(base, scaled(base, 2, base.Cases[:changed]...), DefaultThreshold)
			if c.Count(Slower) != changed || c.Count(Faster) > 0 {
				t.Errorf("%d of %d cases at 2×: %s", changed, rows, c.Answer())
			}
		}
	}
}

func TestTheSummarySaysWhatCouldBeCaught(t *testing.T) {
	base, next := recorded(t, "epyc-idle-1"), recorded(t, "epyc-idle-2")
	c := Results(base, next, DefaultThreshold)
	want := fmt.Sprintf("caught is about %.2f×", c.Detectable)
	if summary := strings.Join(c.Sentences(), " "); !c.Undecided || !strings.Contains(summary, want) {
		t.Errorf("the summary is %q", summary)
	}
	row := c.Rows[len(c.Rows)-1]
	for factor, want := range map[float64]int{0.9: 0, 1.1: 1} {
		planted := scaled(next, factor*row.Detectable/row.Ratio, row.New)
		if got := Results(base, planted, DefaultThreshold).Count(Slower); got != want {
			t.Errorf("at %g times the detectable slowdown, %d rows are slower", factor, got)
		}
	}
}

func TestASlowerRowNamesItsLikelyCause(t *testing.T) {
	at := func(factor, clock, limit float64) *record.Result {
		run := many(1, factor)
		for i := range run.Cases[0].Rounds {
			run.Cases[0].Rounds[i].Telemetry = &record.Reading{ClockMHz: clock}
		}
		run.Telemetry = &record.Telemetry{PowerLimitW: limit}
		return run
	}
	for want, next := range map[string]*record.Result{
		"a lower clock, 990 MHz against 1980":    at(2, 990, 700),
		"a lower power limit, 350 W against 700": at(2, 1980, 350),
	} {
		got := Results(at(1, 1980, 700), next, DefaultThreshold).Rows[0].Explanation()
		if !strings.HasSuffix(got, "likely cause: "+want) {
			t.Errorf("got %q, want the cause %q", got, want)
		}
	}
	for _, next := range []*record.Result{at(2, 1980, 700), at(1, 990, 350), many(1, 2)} {
		if row := Results(at(1, 1980, 700), next, DefaultThreshold).Rows[0]; row.Cause != "" {
			t.Errorf("a row that is %s has the cause %q", row.Verdict, row.Cause)
		}
	}
}

func TestAChangeOfMicrosecondsMustShowInTheFastestSamples(t *testing.T) {
	run := func(fastest, median int64) *record.Result {
		c := passing("a", 1, 1, 1)
		for i := range c.Rounds {
			c.Rounds[i].SamplesNS = record.Samples{fastest, median, median}
		}
		c.Summarise()
		return result(c)
	}
	for name, test := range map[string]struct {
		next *record.Result
		want Verdict
	}{
		"threads that sleep":  {run(260, 10e3), Unsure},
		"every sample":        {run(2500, 10e3), Slower},
		"more than a wake-up": {run(260, 100e3), Slower},
	} {
		if c := Results(run(250, 1e3), test.next, DefaultThreshold); c.Count(test.want) != 1 {
			t.Errorf("%s: %q, want %s", name, verdicts(c), test.want)
		}
	}
	if row := Results(run(250, 13e3), run(1250, 2e3), DefaultThreshold).Rows[0]; row.Verdict != Unsure || row.High < 4.99 {
		t.Errorf("5× the work after a baseline whose threads slept is %s, and %s", row.Verdict, row.BoundText())
	}
}
