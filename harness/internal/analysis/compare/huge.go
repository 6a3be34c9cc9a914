package compare

import "math"

const (
	// hugeFactor is a ratio that noise never reaches while the host's load stays the same.
	hugeFactor = 10
	// mostLoad is the most by which a busy host, or a neighbour on the GPU, is taken to slow even the fastest sample.
	mostLoad = 10
)

// judgeHuge settles an unsure row whose change is so large that it needs no statistics, and so no number of rounds.
func (c *Comparison) judgeHuge(row *Row) {
	p := row.times
	if row.Detectable > 0 {
		row.Detectable = min(row.Detectable, c.hugeGap(p)*p.next.ns/p.next.fastest)
	}
	switch {
	case row.Verdict != Unsure:
	case c.hugelySlower(p, row.Low):
		row.Verdict, row.Reason = Slower, "the change is too large for any noise or load to explain"
	case c.hugelySlower(p.reversed(), 1/row.High):
		row.Verdict, row.Reason = Faster, "the change is too large for any noise or load to explain"
	}
}

// hugelySlower looks at the fastest samples, because waiting for a core does not affect them. low is the lower end of
// the ratio's interval, and is 0 or infinite if there is no interval.
func (c *Comparison) hugelySlower(p pair, low float64) bool {
	huge, gap := hugeFactor*(1+c.Threshold), p.next.fastest/p.work/p.base.ns
	if low > huge && !math.IsInf(low, 0) && p.fastestChange() > math.Log(huge) && gap > p.wakeUpGap() {
		return true
	}
	return gap > c.hugeGap(p)
}

// hugeGap is how many times the baseline's time even the fastest new sample must take.
func (c *Comparison) hugeGap(p pair) float64 {
	load := min(max(1, p.controlRatio()), mostLoad)
	if len(p.next.rounds) == 0 {
		load = mostLoad
	}
	return max(hugeFactor*(1+c.Threshold)*load, p.wakeUpGap())
}

// wakeUpGap is how many times the baseline's time a sample may take because of the host's threads alone.
func (p pair) wakeUpGap() float64 { return 1 + p.wakeUp()/(p.base.ns*p.work) }
