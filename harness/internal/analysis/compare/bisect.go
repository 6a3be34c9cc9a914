package compare

import (
	"fmt"
	"math"

	"clsuite/harness/internal/record"
)

// Bisect reports whether the new side is bad. If it is neither bad nor provably good, doubt says why. A bisection needs
// an answer for most commits, but cannot recover from a wrong answer.
func (c *Comparison) Bisect() (bad bool, doubt string) {
	for _, row := range c.Rows {
		edited := row.Base != nil && row.New != nil && row.Base.SourceSHA256 != row.New.SourceSHA256
		switch {
		case row.Verdict == Failed && row.New.Status == record.BuildError && edited:
			// If the source were unchanged, a build error would be the compiler's regression, and so bad.
			doubt = fmt.Sprintf("the changed source of %s does not build", row.ID)
		case row.Verdict == Failed && row.New.Status == record.Skipped:
			doubt = fmt.Sprintf("%s is skipped", row.ID)
		case row.Verdict == Failed, row.Verdict == Slower, row.Verdict == LessAccurate:
			return true, ""
		case row.Verdict == Missing, row.Verdict == Incomparable:
			doubt = fmt.Sprintf("%s is %s", row.ID, row.Verdict)
		case row.Verdict == Unsure && !c.looksNoSlower(row):
			doubt = fmt.Sprintf("%s may or may not be slower", row.ID)
		}
	}
	return false, doubt
}

// looksNoSlower reports whether an unsure row is nearer to no change than to the smallest detectable slowdown. That is
// enough in a bisection, because the bad commit has shown that the regression is detectable.
func (c *Comparison) looksNoSlower(row *Row) bool {
	const widest = 2.5
	if row.High > 0 && row.High <= 1+c.Threshold {
		return true
	}
	return row.Detectable > 0 && row.Detectable <= widest && row.Ratio <= max(1+c.Threshold, math.Sqrt(row.Detectable))
}
