package compare

import (
	"fmt"

	"clsuite/harness/internal/record"
)

// MilderFailure describes the baseline's failure if the case has since become worse, and is otherwise "". A known
// failure must not hide a new one in the same case.
func MilderFailure(base, next *record.Case) string {
	answered := base.Status == record.Wrong || base.Status == record.Unchecked
	switch {
	case !base.Status.Failed() || next.Status == record.Pass:
		return ""
	case base.Status == record.Wrong && next.Status == record.Wrong:
		return fewerErrors(base, next)
	case base.Status == next.Status:
		return ""
	case !answered && (next.Status == record.Wrong || next.Status == record.Skipped):
		// The case gave no answer before, so nothing is lost.
		return ""
	}
	return "the status " + string(base.Status)
}

// fewerErrors is MilderFailure for two wrong answers. A race's count of mismatches varies, so only a clear growth
// counts, and only if every execution is now wrong. A race that was frequent may spoil every execution by chance.
func fewerErrors(base, next *record.Case) string {
	const clearGrowth, rareOneIn = 1.5, 10
	before, now := base.Check, next.Check
	grew := before.Mismatches > 0 && float64(now.Mismatches) > clearGrowth*float64(before.Mismatches)
	switch {
	case !grew || base.InputSHA256 != next.InputSHA256 || now.WrongExecutions != now.Executions:
	case before.WrongExecutions == before.Executions:
		return fmt.Sprintf("only %d of them wrong", before.Mismatches)
	case before.WrongExecutions > 0 && rareOneIn*before.WrongExecutions <= before.Executions:
		return fmt.Sprintf("only %d of %d executions wrong", before.WrongExecutions, before.Executions)
	}
	return ""
}
