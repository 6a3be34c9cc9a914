// Package evidence holds the rule by which every command passes or fails. A command states what had to be
// measured, and then enters what it found. It passes only if all of that was measured and found good.
package evidence

import "slices"

// A Finding is what a measurement showed. A later constant outweighs an earlier one.
type Finding int

// The findings.
const (
	// Skipped is for what the device cannot run. It neither passes nor fails.
	Skipped Finding = iota
	Good
	// Doubtful passes, except with --strict. It is for a warning, or an unsure row with a close bound.
	Doubtful
	// Unproven was asked for, and was not measured well enough to judge.
	Unproven
	// Slower is also for a loss of accuracy within the bound.
	Slower
	// Failed is for what is wrong, unchecked or missing.
	Failed
)

// An Entry is the most severe finding about one subject, such as a case or a card.
type Entry struct {
	Subject string  `json:"subject"`
	Finding Finding `json:"-"`
	Reason  string  `json:"reason"`
}

// A Ledger lists what had to be measured, and what was found. The zero value is an empty ledger.
type Ledger struct {
	subjects []string
	// found has nil for a subject about which nothing was entered.
	found map[string]*Entry
}

// Require states that these subjects had to be measured. Each is Unproven until a finding is entered.
func (l *Ledger) Require(subjects ...string) {
	if l.found == nil {
		l.found = map[string]*Entry{}
	}
	for _, subject := range subjects {
		if _, known := l.found[subject]; !known {
			l.subjects, l.found[subject] = append(l.subjects, subject), nil
		}
	}
}

// Enter records a finding. A good one never erases a worse one about the same subject.
func (l *Ledger) Enter(subject string, finding Finding, reason string) {
	l.Require(subject)
	if earlier := l.found[subject]; earlier == nil || finding > earlier.Finding {
		l.found[subject] = &Entry{subject, finding, reason}
	}
}

// Entries returns an entry for each subject, in the order in which they were first named.
func (l *Ledger) Entries() []Entry {
	entries := make([]Entry, len(l.subjects))
	for i, subject := range l.subjects {
		if entries[i] = (Entry{subject, Unproven, "it was not measured"}); l.found[subject] != nil {
			entries[i] = *l.found[subject]
		}
	}
	return entries
}

// With returns the entries that have this finding.
func (l *Ledger) With(finding Finding) []Entry {
	return slices.DeleteFunc(l.Entries(), func(e Entry) bool { return e.Finding != finding })
}

// Verdict is the most severe finding. It is Skipped if there is no evidence at all, which is no pass.
func (l *Ledger) Verdict() (verdict Finding) {
	for _, entry := range l.Entries() {
		verdict = max(verdict, entry.Finding)
	}
	return verdict
}
