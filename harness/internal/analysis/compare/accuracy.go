package compare

import (
	"fmt"

	"clsuite/harness/internal/record"
)

// A change of an error counts if it is past the threshold, and also at least this many ULP.
const leastWorstChange, leastMeanChange = 0.5, 0.1

// AccuracyChange compares two cases' errors in ULP. It returns LessAccurate or MoreAccurate with the figures, or ""
// if the errors are alike or cannot be compared. Errors on one input have no noise, so one run of each suffices.
func AccuracyChange(base, next *record.Case, threshold float64) (verdict Verdict, figures string) {
	if !base.HasAccuracy() || !next.HasAccuracy() || base.InputSHA256 != next.InputSHA256 {
		return "", ""
	}
	grew := func(from, to *record.ULP) bool {
		past := func(from, to, least float64) bool { return to > from*(1+threshold) && to-from >= least }
		return past(from.Worst, to.Worst, leastWorstChange) || past(from.Mean, to.Mean, leastMeanChange)
	}
	was, now := base.Check.ULP, next.Check.ULP
	figures = fmt.Sprintf("the worst error went from %.3g to %.3g ULP, and the mean from %.3g to %.3g",
		was.Worst, now.Worst, was.Mean, now.Mean)
	switch {
	case grew(was, now):
		return LessAccurate, figures + "; the worst is at " + now.WorstAt
	case grew(now, was):
		return MoreAccurate, figures
	}
	return "", ""
}

// judgeAccuracy lets a loss of accuracy replace any verdict on the times except Slower, so that a kernel cannot trade
// accuracy for speed unnoticed.
func (c *Comparison) judgeAccuracy(row *Row) {
	var change Verdict
	change, row.Accuracy = AccuracyChange(row.Base, row.New, c.Threshold)
	loses := change == LessAccurate && row.Verdict.News() != Bad
	if loses || change == MoreAccurate && (row.Verdict == Same || row.Verdict == Unchanged) {
		row.Verdict, row.Reason, row.Unchanged = change, "", false
	}
}
