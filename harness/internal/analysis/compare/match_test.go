package compare

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"clsuite/harness/internal/record"
)

func timed(id string, factor float64) *record.Case { return passing(id, around(factor, 0.001)...) }

func verdicts(c *Comparison) (rows []string) {
	for _, row := range c.Rows {
		rows = append(rows, row.Title()+" "+string(row.Verdict))
	}
	return rows
}

func TestEveryCaseIsARowAndTroubleComesFirst(t *testing.T) {
	otherInput := timed("input", 100)
	otherInput.InputSHA256 = "other"
	c := Results(
		result(timed("same", 1), timed("slow", 1), timed("slowest", 1), timed("fast", 1), timed("input", 1),
			timed("gone", 1),
			timed("broken", 1), timed("skipped", 1), ended("mended", record.Crash), ended("hopeless", record.Wrong)),
		result(timed("same", 1), timed("slow", 2), timed("slowest", 16), timed("fast", 0.5), otherInput,
			timed("new", 100),
			ended("broken", record.Wrong), ended("skipped", record.Skipped), timed("mended", 100),
			ended("hopeless", record.Wrong)),
		DefaultThreshold)
	want := []string{
		"broken failed", "skipped failed", "gone missing", "slowest slower", "slow slower", "input incomparable",
		"fast faster", "mended fixed", "new added", "hopeless known-failure", "same same",
	}
	if got := verdicts(c); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if c.GeomeanCases != 4 || math.Abs(c.Geomean-2) > 1e-9 {
		t.Errorf("the geometric mean is %g over %d cases, want 2 over 4", c.Geomean, c.GeomeanCases)
	}
}

func TestAKnownFailureDoesNotHideAWorseOne(t *testing.T) {
	wrong := func(mismatches, wrongExecutions int) *record.Case {
		c := ended("k", record.Wrong)
		c.Check = record.Check{Elements: 1000, Mismatches: mismatches, Executions: 10, WrongExecutions: wrongExecutions}
		return c
	}
	for name, test := range map[string]struct {
		base, next *record.Case
		want       Verdict
	}{
		"the same fault":           {wrong(64, 10), wrong(64, 10), KnownFailure},
		"a second fault":           {wrong(64, 10), wrong(128, 10), Failed},
		"a race":                   {wrong(1, 3), wrong(9, 4), KnownFailure},
		"now a crash":              {wrong(64, 10), ended("k", record.Crash), Failed},
		"now a hang":               {wrong(64, 10), ended("k", record.Timeout), Failed},
		"no longer built":          {ended("k", record.Crash), ended("k", record.BuildError), Failed},
		"still a crash":            {ended("k", record.Crash), ended("k", record.Crash), KnownFailure},
		"an answer, if a bad one":  {ended("k", record.Crash), wrong(64, 10), KnownFailure},
		"the feature is withdrawn": {wrong(64, 10), ended("k", record.Skipped), Failed},
		"a crash is now avoided":   {ended("k", record.Crash), ended("k", record.Skipped), Skipped},
		"a rare race, now a bug":   {wrong(1, 1), wrong(64, 10), Failed},
		"a frequent race":          {wrong(1, 5), wrong(64, 10), KnownFailure},
		"unchecked, now wrong":     {ended("k", record.Unchecked), wrong(64, 10), Failed},
		"unchecked, now skipped":   {ended("k", record.Unchecked), ended("k", record.Skipped), Failed},
	} {
		if got := Results(result(test.base), result(test.next), DefaultThreshold).Rows[0]; got.Verdict != test.want {
			t.Errorf("%s: the verdict is %s (%s), want %s", name, got.Verdict, got.Reason, test.want)
		}
	}
}

func TestVariantsMatterOnlyWhereASideHasSeveral(t *testing.T) {
	c := Results(
		result(timed("a/cpu/default", 1), timed("b/cpu/default", 1), timed("b/portable/default", 1),
			timed("c/cpu/default/n=1", 1)),
		result(timed("a/gpu/default", 1), timed("b/portable/default", 1), timed("c/cpu/default/n=2", 1)),
		DefaultThreshold)
	want := []string{
		"b/cpu/default missing", "c/cpu/default/n=1 missing", "c/cpu/default/n=2 added",
		"a/cpu→gpu/default same", "b/portable/default same",
	}
	if got := verdicts(c); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestWhatMakesCasesIncomparable(t *testing.T) {
	for name, test := range map[string]struct {
		edit func(*record.Result)
		want Verdict
	}{
		"cache":     {func(r *record.Result) { r.Settings.Cache = record.Warm }, Incomparable},
		"input":     {func(r *record.Result) { r.Cases[0].InputSHA256 = "other" }, Incomparable},
		"parameter": {func(r *record.Result) { r.Cases[0].Params["alpha"] = 3.0 }, Incomparable},
		"no time": {
			func(r *record.Result) { r.Cases[0].KernelNS, r.Cases[0].Rounds = 0, nil }, Incomparable,
		},
		"2.0 rewritten as 2": {func(r *record.Result) { r.Cases[0].Params["alpha"] = int64(2) }, Same},
		"an added parameter": {func(r *record.Result) { r.Cases[0].Params["beta"] = true }, Same},
		"sources and drivers": {
			func(r *record.Result) { r.Cases[0].SourceSHA256, r.Device.DriverVersion = "x", "y" }, Same,
		},
	} {
		base, next := result(timed("a/cpu/default", 1)), result(timed("a/cpu/default", 1))
		base.Cases[0].Params, next.Cases[0].Params = record.Values{"alpha": 2.0}, record.Values{"alpha": 2.0}
		test.edit(next)
		row := Results(base, next, DefaultThreshold).Rows[0]
		if row.Verdict != test.want || (row.Ratio > 0) != (test.want == Same) {
			t.Errorf("%s: %s at %g, want %s", name, row.Verdict, row.Ratio, test.want)
		}
	}
}

func TestDifferencesAreNamedOnceABenchmark(t *testing.T) {
	side := func(driver, source string, size int64) *record.Result {
		r := result(timed("a/cpu/default", 1), timed("a/cpu/default/n=2", 1))
		r.Device.DriverVersion = driver
		for _, c := range r.Cases {
			c.SourceSHA256, c.Defines = source, record.Values{"WGS": size, "LOADS": int64(4)}
		}
		return r
	}
	next := side("7.1", "bbb", 128)
	next.Settings.BuildOpts = "-O0"
	want := []Difference{
		{"driver", "3.1", "7.1"}, {"build options", "none", "-O0"},
		{"sources of a", "aaa", "bbb"}, {"defines of a", "WGS=64", "WGS=128"},
	}
	if got := Results(side("3.1", "aaa", 64), next, DefaultThreshold).Differences; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestANewFailureIsNeverKnown(t *testing.T) {
	c := Results(
		result(ended("unskipped", record.Skipped), ended("skipped", record.Skipped)),
		result(ended("unskipped", record.Wrong), ended("skipped", record.Skipped), ended("new", record.Crash),
			ended("idle", record.Skipped)),
		DefaultThreshold)
	want := []string{"unskipped failed", "new failed", "idle added", "skipped skipped"}
	if got := verdicts(c); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestAnInputThatScalesWithTheDeviceIsComparedByRate(t *testing.T) {
	side := func(units int) *record.Result {
		r := result(timed("peak/gpu/default", 1))
		r.Device.ComputeUnits, r.Cases[0].Bytes = units, units<<20
		r.Cases[0].Params, r.Cases[0].InputSHA256 = record.Values{"bytes": int64(units << 19)}, fmt.Sprint(units)
		return r
	}
	if row := Results(side(132), side(66), DefaultThreshold).Rows[0]; row.Verdict != Slower || row.Ratio != 2 {
		t.Errorf("with half the units: %s at %g", row.Verdict, row.Ratio)
	}
}

func TestAVariantThatNoLongerBuildsIsFailed(t *testing.T) {
	standIn := passing("scan/portable/default", around(1, 0.01)...)
	standIn.FallBackFrom("cpu", "a.cl:1: error\nmore")
	row := Results(result(passing("scan/cpu/default", around(1, 0.01)...)), result(standIn), DefaultThreshold).Rows[0]
	if row.Verdict != Failed || row.Reason != "build-error: a.cl:1: error" {
		t.Errorf("%s: %s", row.Verdict, row.Reason)
	}
	if row := Results(result(standIn), result(standIn), DefaultThreshold).Rows[0]; row.Verdict == Failed {
		t.Error("a known failure to build is failed")
	}
}
