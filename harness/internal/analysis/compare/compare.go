// Package compare says, case by case, whether a new run differs from a baseline.
// docs/statistics.md explains the method.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"

	"gonum.org/v1/gonum/stat"
)

const (
	// DefaultThreshold is the least change that matters, unless the user names another.
	DefaultThreshold = 0.05
	// Confidence is the confidence level of a row's interval. Each end is a one-sided test at 5%.
	Confidence = 0.90
	// oneSided is the normal quantile for Confidence.
	oneSided = 1.645
	// falsePositives bounds the chance that any interleaved row is wrongly called slower or faster.
	falsePositives = 0.05
)

// A Comparison holds a row for each case of either run.
type Comparison struct {
	Base *record.Result `json:"-"`
	New  *record.Result `json:"-"`
	// Metric is set if the times are not the kernels'.
	Metric record.Metric `json:"metric,omitempty"`
	// Threshold is the least change that matters, as a share of the time.
	Threshold float64 `json:"threshold"`
	// Interleaved tells that the two runs took their rounds in turn.
	Interleaved bool `json:"interleaved"`
	// StatusesOnly tells that the baseline is a check, so that only statuses are compared.
	StatusesOnly bool         `json:"untimed,omitempty"`
	Differences  []Difference `json:"differences"`
	// Lacking lists the cases that an unfinished baseline never reached.
	Lacking []string `json:"baseline_lacks,omitempty"`
	// Geomean is the geometric mean of the rows' ratios, and GeomeanCases their number.
	Geomean      float64 `json:"geomean,omitempty"`
	GeomeanCases int     `json:"geomean_cases"`
	// ReplayGeomean is the geometric mean of the rows' replay ratios.
	ReplayGeomean float64 `json:"replay_geomean,omitempty"`
	// Detectable is the least of the rows' detectable slowdowns.
	Detectable float64 `json:"detectable,omitempty"`
	// Undecided tells that there are times, and that no row is slower, faster or closely bounded.
	Undecided bool `json:"undecided,omitempty"`
	// Unproven lists what was not measured well enough to judge.
	Unproven []evidence.Entry `json:"unproven,omitempty"`
	Rows     []*Row           `json:"rows"`

	// mostRounds is the most rounds that an unsure row could get, or 0 if nothing more can be measured.
	mostRounds int
	sameSetUp  bool
}

// A Method is the way in which two times were compared.
type Method string

// The methods.
const (
	// Interleaved sides were measured in turn.
	Interleaved Method = "interleaved"
	// Replayed is the same, with the baseline's kernels run again from its result.
	Replayed Method = "replayed"
	// Stored times are from two separate runs.
	Stored Method = "stored"
	// Sustained rates are from two burns.
	Sustained Method = "sustained"
)

// A Row compares one case.
type Row struct {
	ID string `json:"id"`
	// BaseID is set if the baseline's case has another id, which it has for another variant.
	BaseID  string  `json:"baseline_id,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Unchanged marks a row that passes because its kernels, launches, runtime and device are the baseline's.
	Unchanged bool `json:"unchanged,omitempty"`
	// Ratio is the new time over the baseline's, for equal work, or 0 if there is none.
	Ratio float64 `json:"ratio,omitempty"`
	// Low and High are the ratio's interval, or 0 if there are too few rounds for one.
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
	// Detectable is about the least slowdown that would have made the row slower, or 0 if none would.
	Detectable float64 `json:"detectable,omitempty"`
	// Method is "" for a row without two times. WhyStored tells why the baseline was not replayed.
	Method    Method `json:"method,omitempty"`
	WhyStored string `json:"why_stored,omitempty"`
	// WorkRatio is the new work over the baseline's, where they differ and rates are compared.
	WorkRatio float64 `json:"work_ratio,omitempty"`
	// ReplayRatio is the time of the baseline's kernel now over its stored time.
	ReplayRatio float64 `json:"replay_ratio,omitempty"`
	// CalibrationRatio is the calibration loop's time now over its stored time, or 0 where the host does not affect the
	// times.
	CalibrationRatio float64 `json:"machine_ratio,omitempty"`
	// Reason explains the verdict and, for Unsure, says what would settle it.
	Reason string `json:"reason,omitempty"`
	Why
	// ChangedCheck is "tolerance", "expectation" or "reference" if the sides were held to different checks.
	ChangedCheck string `json:"changed_check,omitempty"`
	// Accuracy gives the errors in ULP of both sides, if they differ.
	Accuracy string `json:"accuracy,omitempty"`
	// BaseRate and NewRate are the sustained rates of two burns.
	BaseRate float64 `json:"baseline_rate,omitempty"`
	NewRate  float64 `json:"new_rate,omitempty"`

	// BaseNS is the replay's time, if there is a replay. Where rounds were paired, NewNS is BaseNS times the ratio.
	// Otherwise a load that moved only one side's median would make the two times disagree with the ratio.
	BaseNS float64 `json:"baseline_ns,omitempty"`
	NewNS  float64 `json:"new_ns,omitempty"`
	// The rounds are those that were compared. SetAside counts those that shared the device.
	SetAside   int `json:"rounds_set_aside,omitempty"`
	BaseRounds int `json:"baseline_rounds"`
	NewRounds  int `json:"new_rounds"`

	// Base and New are nil on the side that lacks the case.
	Base *record.Case `json:"-"`
	New  *record.Case `json:"-"`

	// replay is the baseline's case as it was run again beside the new one.
	replay *record.Case
	times  pair
	test   rankTest
	// worthMoreRounds marks an unsure row that more rounds could settle.
	worthMoreRounds bool
	// degraded marks a replay that is slower than its stored times.
	degraded bool
}

// Results compares two results as they stand.
func Results(base, next *record.Result, threshold float64) *Comparison {
	c := begin(base, next, ByID, threshold)
	c.judge(falsePositives)
	return c.finish()
}

// An Effort says how far to go in settling the unsure rows.
type Effort struct {
	MaxRounds int
	// StopWhenClose gives no more rounds to a row that looks unchanged and is closely bounded. On a shared CPU, proving
	// "same" for every row would take several times as long, and find no more regressions.
	StopWhenClose bool
	// RoundsForBound, if above MaxRounds, is the limit for a row that still has no bound. It lets a
	// quick comparison measure its few noisy cases as well as a full one would.
	RoundsForBound int
}

// MostRounds is the most that any row can get.
func (e Effort) MostRounds() int { return max(e.MaxRounds, e.RoundsForBound) }

// Settle compares two results, and measures the doubtful rows again until they are settled or the
// effort is spent. Each call of more doubles the rounds: it must bring the cases that it can measure
// up to that number, in place. It gets them in pairs, the baseline's or its replay first.
//
// This is a sequential test with alpha spending. Each interim test spends half of the remaining allowance for
// false positives, and the last spends the rest, so that together they give no more of them than Results does.
func Settle(
	base, next *record.Result, match Matcher, threshold float64, effort Effort,
	more func(cases []*record.Case, rounds int) error,
) (*Comparison, error) {
	c := begin(base, next, match, threshold)
	c.mostRounds = effort.MaxRounds
	allowance := falsePositives
	first := max(1, next.Settings.Rounds)
	for rounds := first; rounds < effort.MaxRounds; {
		allowance /= 2
		c.judge(allowance)
		var doubtful []*record.Case
		for _, row := range c.Rows {
			// A change against stored times is measured once more, in case the machine was slow for just a minute.
			drastic := row.degraded || row.Method == Stored && (row.Verdict == Slower || row.Verdict == Faster)
			if c.inDoubt(row, effort) || drastic && rounds == first {
				doubtful = append(doubtful, cmp.Or(row.replay, row.Base), row.New)
			}
		}
		if len(doubtful) == 0 {
			return c.finish(), nil
		}
		rounds = min(2*rounds, effort.MaxRounds)
		if err := more(doubtful, rounds); err != nil {
			return nil, err
		}
	}
	if effort.RoundsForBound <= effort.MaxRounds {
		c.judge(allowance)
		return c.finish(), nil
	}
	c.judge(allowance / 2)
	var unbounded []*record.Case
	for _, row := range c.Rows {
		if c.inDoubt(row, effort) && !c.bounded(row) {
			unbounded = append(unbounded, cmp.Or(row.replay, row.Base), row.New)
		}
	}
	if len(unbounded) > 0 {
		if err := more(unbounded, effort.RoundsForBound); err != nil {
			return nil, err
		}
		c.judge(allowance / 2)
	}
	return c.finish(), nil
}

// inDoubt reports whether more rounds are worth their time.
func (c *Comparison) inDoubt(row *Row, effort Effort) bool {
	looksChanged := !c.negligible(row.Ratio) && (row.Low > 1 || row.High < 1)
	closeEnough := effort.StopWhenClose && c.closelyBounded(row) && c.bounded(row) && !looksChanged
	return row.Verdict == Unsure && row.worthMoreRounds && !closeEnough
}

// closelyBounded reports whether the row is known within three times the threshold.
func (c *Comparison) closelyBounded(row *Row) bool { return row.within(1 + 3*c.Threshold) }

func begin(base, next *record.Result, match Matcher, threshold float64) *Comparison {
	pairing := base.Settings.Pairing
	c := &Comparison{
		Base: base, New: next, Metric: next.Metric, Threshold: threshold, Rows: match(base.Cases, next.Cases),
		Interleaved:  pairing != "" && pairing == next.Settings.Pairing,
		StatusesOnly: base.StatusesOnly() && !base.IsBurn(),
		sameSetUp:    SameSetUp(base, next),
	}
	for _, lacking := range base.NotBegun() {
		c.Lacking = append(c.Lacking, lacking.ID)
	}
	return c
}

// judge gives a verdict to each row that is not yet settled, at the given significance level.
func (c *Comparison) judge(allowance float64) {
	replays := c.replays()
	var inTurn, stored []*Row
	for _, row := range c.Rows {
		// A stored verdict depends on the whole run, and so changes with it.
		if row.Verdict == "" || row.Verdict == Unsure || row.Method == Stored || row.failedSince() {
			c.prepare(row, replays)
		}
		switch row.Method {
		case Stored:
			stored = append(stored, row)
		case Interleaved, Replayed:
			inTurn = append(inTurn, row)
		}
	}
	c.judgeInterleaved(inTurn, allowance)
	if c.Interleaved {
		return
	}
	drift := c.drift()
	for _, row := range stored {
		c.judgeStored(row, drift)
		c.judgeHuge(row)
		c.judgeUnchanged(row)
	}
	for _, row := range inTurn {
		if row.replay != nil {
			c.judgeMachine(row, drift)
		}
	}
}

// failedSince reports whether a side has failed after the row's times were taken. A settled row may still get rounds.
func (r *Row) failedSince() bool {
	return r.Method != "" && (r.New.Status != record.Pass || cmp.Or(r.replay, r.Base).Status != record.Pass)
}

// prepare chooses a row's method and rounds. It gives the verdict if that does not depend on times.
func (c *Comparison) prepare(row *Row, replays map[string]record.ReplayedCase) {
	*row = Row{ID: row.ID, BaseID: row.BaseID, Base: row.Base, New: row.New}
	row.BaseNS, row.BaseRounds = timeOf(row.Base)
	row.NewNS, row.NewRounds = timeOf(row.New)
	if row.Verdict, row.Reason = c.byStatus(row); row.Verdict != "" {
		return
	}
	if row.Base.Burn != nil {
		c.judgeBurns(row)
		return
	}
	row.Method = Interleaved
	if !c.Interleaved {
		row.Method, row.replay, row.WhyStored = chooseReplay(row.Base, replays)
	}
	row.times = newPair(cmp.Or(row.replay, row.Base), row.New, row.Method != Stored)
	t := row.times
	row.BaseNS, row.NewNS, row.Ratio = t.base.ns, t.next.ns, t.ratio()
	row.BaseRounds, row.NewRounds, row.SetAside = len(t.base.rounds), len(t.next.rounds), t.shared
	if t.work != 1 {
		row.WorkRatio = t.work
	}
}

func timeOf(c *record.Case) (ns float64, rounds int) {
	if c == nil || c.Status != record.Pass {
		return 0, 0
	}
	medians := c.RoundMedians()
	return cmp.Or(stats.Median(medians), c.KernelNS), len(medians)
}

// finish sorts the rows and sums them up.
func (c *Comparison) finish() *Comparison {
	c.Differences = c.differences()
	for _, row := range c.Rows {
		if row.degraded {
			row.Verdict = Slower
			row.Reason = fmt.Sprintf("the machine has become slower: the baseline's own kernel takes %.2f× its stored time",
				row.ReplayRatio)
		}
		c.widenToThreshold(row)
		c.explain(row)
		c.noteChangedCheck(row)
		c.judgeAccuracy(row)
	}
	decided := c.Count(Slower, Faster) > 0 || slices.ContainsFunc(c.Rows, c.closelyBounded)
	c.Undecided = c.Count(Unsure) > 0 && !decided
	ratios := c.figures(func(row *Row) float64 {
		if row.Verdict == Incomparable {
			return 0
		}
		return row.Ratio
	})
	if c.GeomeanCases = len(ratios); len(ratios) > 0 {
		c.Geomean = stat.GeometricMean(ratios, nil)
	}
	if ratios := c.figures(func(row *Row) float64 { return row.ReplayRatio }); len(ratios) > 0 {
		c.ReplayGeomean = stat.GeometricMean(ratios, nil)
	}
	if detectable := c.figures(func(row *Row) float64 { return row.Detectable }); len(detectable) > 0 {
		c.Detectable = slices.Min(detectable)
	}
	slices.SortStableFunc(c.Rows, func(a, b *Row) int {
		byVerdict := slices.Index(Verdicts, a.Verdict) - slices.Index(Verdicts, b.Verdict)
		return cmp.Or(byVerdict, cmp.Compare(b.effect(), a.effect()))
	})
	c.Unproven = c.Evidence().With(evidence.Unproven)
	return c
}

// widenToThreshold widens an unsure row's interval until it reaches the threshold. The verdict also allows for drift
// and for the number of rows, so a narrower interval would seem to contradict it.
func (c *Comparison) widenToThreshold(row *Row) {
	if (row.Verdict == Unsure || row.Verdict == Unchanged) && row.Low > 0 {
		row.Low, row.High = min(row.Low, 1+c.Threshold), max(row.High, 1/(1+c.Threshold))
	}
}

// figures returns one figure from each row that has it.
func (c *Comparison) figures(of func(*Row) float64) (figures []float64) {
	for _, row := range c.Rows {
		if figure := of(row); figure > 0 {
			figures = append(figures, figure)
		}
	}
	return figures
}

// effect is the size of a change in either direction. Rows without one keep the run's order.
func (r *Row) effect() float64 {
	if r.Ratio == 0 || r.Verdict == Same {
		return 0
	}
	return math.Abs(math.Log(r.Ratio))
}

// within reports whether the row has an interval that lies between 1/factor and factor.
func (r *Row) within(factor float64) bool { return r.Low > 0 && r.Low >= 1/factor && r.High <= factor }

func (c *Comparison) negligible(ratio float64) bool { return max(ratio, 1/ratio) <= 1+c.Threshold }

// Count returns the number of rows that have one of the verdicts.
func (c *Comparison) Count(verdicts ...Verdict) (count int) {
	for _, row := range c.Rows {
		if slices.Contains(verdicts, row.Verdict) {
			count++
		}
	}
	return count
}
