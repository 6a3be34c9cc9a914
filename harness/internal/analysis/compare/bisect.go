package compare

import (
	"fmt"
	"math"
	"slices"

	"clsuite/harness/internal/record"
)

// sought returns the ratio of a bad commit's time. The defaults are about what each method resolves on a shared CPU.
// They must not grow with the noise, or a noisy minute would make a bad commit good.
func (c *Comparison) sought(row *Row, slowdown float64) float64 {
	const pastThreshold, storedOnHost = 0.10, 1.5
	ratio := 1 + min(3*c.Threshold, c.Threshold+pastThreshold)
	switch {
	case slowdown > 0:
		return 1 + slowdown
	case row.Method == Stored && (c.Base.TimedOnHost() || c.New.TimedOnHost()):
		return max(ratio, storedOnHost)
	}
	return ratio
}

// rulesOut reports whether an unsure row's interval excludes the slowdown that is sought, and shows no smaller one.
func (c *Comparison) rulesOut(row *Row, slowdown float64) bool {
	sought := c.sought(row, slowdown)
	looksSlower := row.Ratio > 1+c.Threshold && (row.Low > 1 || row.Ratio > math.Sqrt(sought))
	return c.bounded(row) && row.High < sought && !looksSlower
}

// Bisect says whether the new side is Bad, Good or Doubtful. A note gives the reason for a doubt, or what a good
// answer takes for granted. slowdown is the share by which a bad commit is slower, or 0 if the user has not said.
//
// A bisection needs an answer for most commits, but cannot recover from a wrong one. So a commit is good once that
// slowdown is ruled out, which takes less than proving it the same.
func (c *Comparison) Bisect(slowdown float64) (news News, note string) {
	if slices.ContainsFunc(c.Rows, c.hadOtherRuntime) {
		// Whatever became slower or wrong, it did not do so on this commit's build.
		return Doubtful, otherRuntime
	}
	var doubt string
	var loosest *Row
	for _, row := range c.Rows {
		edited := row.Base != nil && row.New != nil && row.Base.SourceSHA256 != row.New.SourceSHA256
		switch {
		case row.Verdict == Failed && row.New.Status == record.BuildError && edited:
			// If the source were unchanged, a build error would be the compiler's regression, and so bad.
			doubt = fmt.Sprintf("the changed source of %s does not build", row.ID)
		case row.Verdict == Failed && row.New.Status == record.Skipped:
			doubt = fmt.Sprintf("%s is skipped", row.ID)
		case row.degraded && row.Low <= 1+c.Threshold:
			// The commit cannot have slowed the baseline's own kernel.
			doubt = fmt.Sprintf("in %s, %s", row.ID, row.Reason)
		case row.Verdict == Failed, row.Verdict == Slower, row.Verdict == LessAccurate:
			return Bad, ""
		case row.Verdict == Missing, row.Verdict == Incomparable:
			doubt = fmt.Sprintf("%s is %s", row.ID, row.Verdict)
		case row.Verdict != Unsure, row.High > 0 && row.High <= 1+c.Threshold:
		case !c.rulesOut(row, slowdown):
			doubt = c.bisectionDoubt(row, slowdown)
		case loosest == nil || row.High > loosest.High:
			loosest = row
		}
	}
	switch {
	case doubt != "":
		return Doubtful, doubt
	case loosest != nil:
		return Good, fmt.Sprintf("%s is %s, which rules out a slowdown of %s; --slowdown looks for a smaller one",
			loosest.ID, loosest.BoundText(), percent(c.sought(loosest, slowdown)))
	}
	return Good, ""
}

func (c *Comparison) bisectionDoubt(row *Row, slowdown float64) string {
	advice := "give more rounds with --max-rounds"
	if row.Method == Stored {
		advice = `bisect with "suite ab"`
	}
	switch sought := c.sought(row, slowdown); {
	case row.High == 0:
		return fmt.Sprintf("%s may or may not be slower: %s", row.ID, row.Reason)
	case row.High >= sought && c.bounded(row):
		return fmt.Sprintf("%s is %s, which does not rule out a slowdown of %s: "+
			"give --slowdown if you look for a larger one, or %s", row.ID, row.BoundText(), percent(sought), advice)
	}
	return fmt.Sprintf("%s may or may not be slower, at %s (%s): %s",
		row.ID, RatioText(row.Ratio), IntervalText(row.Low, row.High), advice)
}

func percent(ratio float64) string { return fmt.Sprintf("%.4g%%", 100*(ratio-1)) }
