package compare

import (
	"fmt"
	"math"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// whyBurnsIncomparable says why two passing cases' sustained rates do not measure the same thing, or returns "".
func whyBurnsIncomparable(base, next *record.Burn) string {
	switch {
	case base == nil || next == nil:
		return "only one side is a burn"
	case base.SustainedRate <= 0 || next.SustainedRate <= 0:
		return "a side has no sustained rate"
	case base.Unit != next.Unit:
		return fmt.Sprintf("the rate counted %s and now counts %s", base.Unit, next.Unit)
	}
	return ""
}

// judgeBurns compares two burns by their sustained rates. The times are those of one execution at these rates.
func (c *Comparison) judgeBurns(row *Row) {
	base, next := row.Base.Burn, row.New.Burn
	row.Method, row.BaseRate, row.NewRate = Sustained, base.SustainedRate, next.SustainedRate
	baseWork, _ := row.Base.MainWork()
	nextWork, _ := row.New.MainWork()
	row.BaseNS, row.NewNS, row.Ratio = 1e9*baseWork/row.BaseRate, 1e9*nextWork/row.NewRate, row.BaseRate/row.NewRate
	if nextWork != baseWork {
		row.WorkRatio = nextWork / baseWork
	}
	if row.Verdict, row.Reason = c.byHealth(row); row.Verdict != "" {
		return
	}
	if row.Base.HasWarning(record.SharedDevice) || row.New.HasWarning(record.SharedDevice) {
		row.Verdict, row.Reason = Unsure, "another process was using the device: burn it again alone"
		return
	}
	deviation := math.Hypot(rateError(base), rateError(next))
	if c.Base.TimedOnHost() || c.New.TimedOnHost() {
		deviation = math.Hypot(deviation, usualDrift)
	}
	reach := math.Exp(oneSided * deviation)
	row.Low, row.High, row.Detectable = row.Ratio/reach, row.Ratio*reach, (1+c.Threshold)*reach
	switch {
	case max(row.Ratio, 1/row.Ratio) > row.Detectable:
		row.Verdict = changeOf(row.Ratio)
	case row.within(1 + c.Threshold):
		row.Verdict = Same
	default:
		row.Verdict, row.Reason = Unsure, "within what the scatter of the rates and drift between two burns explain"
	}
}

// byHealth gives the verdict for a burn that found a fault or tested too little, so that its rate cannot make it pass.
// It returns "" for any other burn.
func (c *Comparison) byHealth(row *Row) (verdict Verdict, reason string) {
	if faults := health.Faults(c.New.Telemetry); len(faults) > 0 {
		return Failed, faults[0].String()
	}
	// Only the mix's coverage can be judged. Benchmarks share a burn's time, and after --case the results no longer say
	// how many benchmarks shared it.
	if !row.New.IsMix() {
		return "", ""
	}
	if short := health.Shortfalls(c.New, row.New); len(short) > 0 {
		return Incomparable, "in the new burn, " + short[0]
	}
	if short := health.Shortfalls(c.Base, row.Base); len(short) > 0 {
		return Incomparable, "in the baseline, " + short[0]
	}
	return "", ""
}

// rateError is the standard error of the logarithm of a burn's sustained rate, from the points of its second half.
func rateError(b *record.Burn) float64 {
	var rates []float64
	for _, point := range b.Series[len(b.Series)/2:] {
		if point.Rate > 0 {
			rates = append(rates, point.Rate)
		}
	}
	if len(rates) < fewestStored {
		return 0
	}
	return stats.QuartileDeviation(stats.Logs(rates)) / math.Sqrt(float64(len(rates)))
}
