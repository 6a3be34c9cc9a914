package compare

import (
	"fmt"

	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/record"
)

// loosestBound is the largest slowdown that an unsure row's interval may include for the row to pass.
const loosestBound = 2

// bounded reports whether the row's interval rules out a slowdown of more than loosestBound.
func (c *Comparison) bounded(row *Row) bool {
	return row.High > 0 && row.High <= max(loosestBound, 1+c.Threshold)
}

// Evidence lists every case that either run has or had planned, with what the comparison shows of it.
func (c *Comparison) Evidence() *evidence.Ledger {
	var ledger evidence.Ledger
	for _, row := range c.Rows {
		finding, reason := c.finding(row)
		ledger.Enter(row.ID, finding, reason)
	}
	if c.Base.Unfinished {
		advice := `"suite run --resume" finishes it`
		if c.StatusesOnly || c.Base.IsBurn() || c.Interleaved {
			advice = "it has to start again"
		}
		enterUnfinished(&ledger, c.Base, "the baseline", advice)
	}
	if c.New.Unfinished {
		enterUnfinished(&ledger, c.New, "the new run", "measure it again")
	}
	// Warnings must not make a comparison pass in which nothing was compared.
	if ledger.Verdict() != evidence.Skipped {
		c.enterWarnings(&ledger)
	}
	return &ledger
}

func (c *Comparison) finding(row *Row) (finding evidence.Finding, reason string) {
	switch row.Verdict {
	case Failed, Missing:
		return evidence.Failed, row.Reason
	case Slower:
		return evidence.Slower, row.Reason
	case LessAccurate:
		return evidence.Slower, row.Accuracy
	case Same, Unchanged, Faster, MoreAccurate, Fixed:
		return evidence.Good, ""
	case Added, KnownFailure, Skipped:
		// When a check is the baseline, a known failure that recurs counts as compared and good.
		if c.StatusesOnly && row.New.Status.Failed() {
			return evidence.Good, ""
		}
		return evidence.Skipped, ""
	case Incomparable:
		return evidence.Unproven, row.Reason + ", so measure both sides alike, or record a new baseline"
	}
	switch {
	case c.bounded(row):
		return evidence.Doubtful, "it is unsure, which --strict does not accept"
	case row.High > 0:
		return evidence.Unproven, fmt.Sprintf("it may be over %d× slower (%s)", loosestBound, row.Reason)
	}
	return evidence.Unproven, row.Reason
}

func enterUnfinished(ledger *evidence.Ledger, run *record.Result, name, advice string) {
	for _, lacking := range run.NotBegun() {
		ledger.Enter(lacking.ID, evidence.Unproven, name+" was cut short before this case")
	}
	ledger.Enter(name, evidence.Unproven, "it was cut short: "+advice)
}

func (c *Comparison) enterWarnings(ledger *evidence.Ledger) {
	for _, row := range c.Rows {
		// A stored baseline's warnings were shown when it was measured.
		sides := []*record.Case{row.New}
		if c.Interleaved {
			sides = append(sides, row.Base)
		}
		for _, side := range sides {
			ledger.EnterWarnings(row.ID, side)
		}
		if c.hadOtherRuntime(row) {
			ledger.Enter(row.ID, evidence.Unproven, otherRuntime+": correct its path")
		}
	}
}

const otherRuntime = "a side did not use the runtime that it names"

func (c *Comparison) hadOtherRuntime(row *Row) bool {
	return row.New.HasWarning(record.RuntimeNotLoaded) || c.Interleaved && row.Base.HasWarning(record.RuntimeNotLoaded)
}
