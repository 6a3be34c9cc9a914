package compare

import (
	"math"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// fewestStored is the fewest rounds a side whose median survives one bad round.
const fewestStored = 3

// steadyHost is how far the logarithms of the host's readings vary on an undisturbed machine.
const steadyHost = 0.1

// A storedChange is what two separate runs say of one case. No number of rounds averages their drift
// away, so no test of significance applies: a change must exceed a margin.
type storedChange struct {
	// verdict is Slower, Faster or "".
	verdict Verdict
	// The change lies between low and high, and counts as slower from margin on. All four are logarithms.
	change, low, high, margin float64
	// near is set for a change of at least half of its margin.
	near bool
	// busier is positive if the host was busier in the new run. It is the slowdown that the host's readings could
	// explain, minus the speed-up that they could explain.
	busier float64
}

func (c *Comparison) testStored(p pair, d drift) storedChange {
	threshold, warm := math.Log1p(c.Threshold), c.Base.Settings.Cache == record.Warm
	slower, faster := d.interference(p, warm), d.reversed().interference(p.reversed(), warm)
	up, down := d.margin(p, slower, threshold), d.reversed().margin(p.reversed(), faster, threshold)
	s := storedChange{change: math.Log(p.ratio()), margin: up}
	s.near = s.change > up/2 || -s.change > down/2

	// Waiting for a busy core or a sleeping thread can multiply a short kernel's median time, but mostly leaves its
	// fastest samples alone.
	fastest, slight := p.fastestChange(), math.Abs(p.next.ns-p.base.ns*p.work) < p.wakeUp()
	switch {
	case s.change > up && (slower.load == 0 && !slight || fastest > up):
		s.verdict = Slower
	case -s.change > down && (faster.load == 0 && !slight || -fastest > down):
		s.verdict = Faster
	}

	s.busier = slower.most() - faster.most()
	hostSlower, hostFaster := max(0, slower.most()-steadyHost), max(0, faster.most()-steadyHost)
	baseBelow, baseAbove := p.base.medianReach()
	nextBelow, nextAbove := p.next.medianReach()
	drifted := oneSided * d.deviation(p, interference{})
	s.low = s.change - min(max(math.Hypot(nextBelow, baseAbove), drifted)+hostSlower, up-threshold)
	s.high = s.change + min(max(math.Hypot(nextAbove, baseBelow), drifted)+hostFaster, down-threshold)
	// Load or sleeping threads on one side may hide a change, so the interval is widened to include that of the
	// fastest samples.
	if slower.load > 0 {
		s.low = min(s.low, fastest)
	}
	if faster.load > 0 || slight && -s.change > down {
		s.high = max(s.high, fastest)
	}
	return s
}

// medianReach returns how far the side's true median may lie below and above the measured one, in logarithms. It uses
// order statistics, because noise only adds time: a few slow rounds must not widen the lower end.
func (s side) medianReach() (below, above float64) {
	logs, count := stats.Logs(s.medians), float64(len(s.medians))
	share, widening := oneSided/(2*math.Sqrt(count)), 1+1/count
	median := stats.Median(logs)
	return widening * (median - stats.Quantile(logs, 0.5-share)), widening * (stats.Quantile(logs, 0.5+share) - median)
}

// standardError is the standard error of the difference between the medians, widened for few rounds as in Student's t.
func (p pair) standardError(scatter float64) float64 {
	base, next := stats.MedianError(scatter, len(p.base.rounds)), stats.MedianError(scatter, len(p.next.rounds))
	return math.Hypot(base, next) * (1 + 1/float64(p.fewest()))
}

// margin returns the logarithm of the smallest slowdown that noise cannot explain.
func (d drift) margin(p pair, h interference, threshold float64) float64 {
	// A change in most cases needs a smaller margin than a change in one case, since the cases' noise averages out.
	const runWideShare = 0.75
	noise := d.noise(p, h)
	if !d.many {
		return threshold + math.Hypot(noise, h.most())
	}
	// SMT contention affects all cases, so the other cases account for it. Load and core placement can hit a single
	// case.
	own := math.Hypot(noise, max(h.load, h.placement))
	if runWide := threshold + h.most() + runWideShare*noise; d.common > runWide && h.load == 0 {
		return runWide
	}
	// The margin moves with the other cases, but only as far as drift can explain their change.
	return threshold + own + min(max(-min(d.deviation(p, h), usualDrift), d.common), h.most()+d.deviation(p, h))
}

// noise returns how far scatter and drift can move one case.
func (d drift) noise(p pair, h interference) float64 {
	const (
		// Drift on a CPU has long tails: memory-bound cases move several times as far as the median one.
		deviations, cpuDeviations = 3, 6
		// Those tails end at about 1.5×. Only a run that is noisy throughout is allowed more.
		longestTail = 0.40
		// A process that gets one core in place of two takes about twice as long.
		twoSpeeds = 0.75
	)
	deviation := d.deviation(p, h)
	tail := deviations * max(deviation, d.scatter, p.scatter())
	if d.onHostCores {
		tail *= cpuDeviations / deviations
	}
	// A change is steady if the middle halves of the two sides' rounds do not overlap.
	_, was, wasUpper := stats.Quartiles(stats.Logs(p.base.medians))
	nowLower, now, _ := stats.Quartiles(stats.Logs(p.next.medians))
	overlap := wasUpper - was + now - nowLower
	normal := deviations * max(deviation, p.standardError(d.scatter))
	return max(min(tail, longestTail), min(overlap, twoSpeeds+h.load), normal)
}

func (c *Comparison) judgeStored(row *Row, d drift) {
	p := row.times
	row.CalibrationRatio = p.controlRatio()
	if p.fewest() < fewestStored {
		row.Verdict, row.Reason = Unsure, p.tooFew(fewestStored)
		row.worthMoreRounds = len(p.base.rounds) >= fewestStored
		return
	}
	s := c.testStored(p, d)
	row.Low, row.High, row.Detectable = math.Exp(s.low), math.Exp(s.high), math.Exp(s.margin)
	// Only the new side can get more rounds. They are worth taking if the change is near its margin, if the row has no
	// bound yet, or if its interval is narrow enough to fit within the threshold.
	row.worthMoreRounds = s.near || !c.bounded(row) || math.Sqrt(row.High/row.Low) < 1+c.Threshold
	switch row.Verdict = Unsure; {
	case s.verdict != "":
		row.Verdict = s.verdict
	case row.within(1 + c.Threshold):
		row.Verdict = Same
	case s.busier > steadyHost:
		row.Reason = "the machine itself was busier than for the baseline: try again, or use suite ab"
	case s.busier < -steadyHost:
		row.Reason = "the machine itself was busier for the baseline: record a new baseline, or use suite ab"
	default:
		row.Reason = "within what noise and drift between two runs explain: suite ab can find smaller changes"
	}
}

// controlRatio is the calibration loop's new time over its stored time, or 0 if the host does not affect the times.
func (p pair) controlRatio() float64 {
	was, now := readingsOf(p.base.rounds).control, readingsOf(p.next.rounds).control
	if len(was) == 0 || len(now) == 0 || !p.base.onHost || !p.next.onHost {
		return 0
	}
	return math.Exp(stats.Median(now) - stats.Median(was))
}
