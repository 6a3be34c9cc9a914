package burn

import (
	"clsuite/harness/internal/analysis/evidence"
	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/measure/workflow"
	"clsuite/harness/internal/record"
)

// judge lists every case that the batch planned, and each card.
func judge(batch *workflow.Batch) *evidence.Ledger {
	ledger := run.Evidence(batch)
	anyRan := ledger.Verdict() != evidence.Skipped
	for _, r := range batch.Results() {
		enterCard(ledger, r, anyRan)
	}
	return ledger
}

// enterCard records a card's health, and whether its burns had their time and their memory.
func enterCard(ledger *evidence.Ledger, r *record.Result, anyRan bool) {
	card := run.EnterFaults(ledger, r)
	if !anyRan {
		return
	}
	for _, c := range r.Cases {
		for _, reason := range health.Shortfalls(r, c) {
			ledger.Enter(c.ID+" on "+card, evidence.Unproven, reason)
		}
	}
	if r.Tally().Skipped == len(r.Cases) {
		ledger.Enter(card, evidence.Unproven, "it skipped every case")
	}
}
