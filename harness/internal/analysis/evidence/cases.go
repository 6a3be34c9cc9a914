package evidence

import "clsuite/harness/internal/record"

// EnterCase records how a case ended. It enters nothing for a case that has not run.
func (l *Ledger) EnterCase(subject string, c *record.Case) {
	switch c.Status {
	case "":
		l.Require(subject)
	case record.Skipped:
		l.Enter(subject, Skipped, record.FirstLine(c.Message))
	case record.Pass:
		l.Enter(subject, Good, "")
		l.EnterWarnings(subject, c)
	default:
		l.Enter(subject, Failed, string(c.Status))
	}
}

// EnterWarnings records a case's warnings as doubts. The case may be nil.
func (l *Ledger) EnterWarnings(subject string, c *record.Case) {
	if c.Warned() {
		l.Enter(subject, Doubtful, "it has a warning, which --strict does not accept")
	}
}
