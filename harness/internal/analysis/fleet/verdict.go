package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"clsuite/harness/internal/analysis/evidence"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// A Verdict is the judgement of one card.
type Verdict string

// The verdicts.
const (
	Failed     Verdict = "failed"
	Missing    Verdict = "missing"
	Slow       Verdict = "slow"
	Unmeasured Verdict = "unmeasured"
	Unsure     Verdict = "unsure"
	OK         Verdict = "ok"
)

// Verdicts lists the verdicts, from the worst to the best.
func Verdicts() []Verdict { return []Verdict{Failed, Missing, Slow, Unmeasured, Unsure, OK} }

func (v Verdict) rank() int { return slices.Index(Verdicts(), v) }

// Bad reports whether the verdict is a reason to take the host out of service.
func (v Verdict) Bad() bool { return v.rank() <= Slow.rank() }

// A grade is what a finding means for its card, and for the fleet's exit code.
type grade struct {
	verdict Verdict
	finding evidence.Finding
}

var (
	faulty     = grade{Failed, evidence.Failed}
	missing    = grade{Missing, evidence.Failed}
	slow       = grade{Slow, evidence.Slower}
	unmeasured = grade{Unmeasured, evidence.Unproven}
	// blameless is for a case that failed because of its kernel or the runtime, and so says nothing of the card.
	blameless = grade{Unsure, evidence.Failed}
	unproven  = grade{Unsure, evidence.Unproven}
	doubtful  = grade{Unsure, evidence.Doubtful}
	remark    = grade{OK, evidence.Doubtful}
)

// find adds a finding, and makes the card's grade no better than the one given.
func (c *Card) find(g grade, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if c.worsen(g, text); !slices.Contains(c.Findings, text) {
		c.Findings = append(c.Findings, text)
	}
}

func (c *Card) worsen(g grade, reason string) {
	if g.verdict.rank() < c.Verdict.rank() {
		c.Verdict = g.verdict
	}
	if g.finding > c.finding {
		c.finding, c.reason = g.finding, reason
	}
}

// Evidence lists all that the fleet should have: each card with a result, each card that its peers show, and each
// node of a roster that has none. A card is Good only once a case has passed on it.
func (f *Fleet) Evidence() *evidence.Ledger {
	var ledger evidence.Ledger
	onlySkipped := !slices.ContainsFunc(f.Cards, func(c *Card) bool { return !c.skippedAll() })
	for _, c := range f.Cards {
		switch ledger.Require(c.Name()); {
		case onlySkipped && c.finding < evidence.Failed:
			ledger.Enter(c.Name(), evidence.Skipped, "")
		case c.finding != evidence.Skipped:
			ledger.Enter(c.Name(), c.finding, cmp.Or(c.reason, string(c.Verdict)))
		}
	}
	return &ledger
}

// BadHosts returns the hosts with a card that is failed, missing or slow. It takes names only from a result or from
// Slurm. Bad cards whose host is not known are returned separately.
func (f *Fleet) BadHosts() (hosts, others []string) {
	for _, c := range f.Cards {
		if c.Verdict.Bad() && c.realHost {
			hosts = append(hosts, c.Host)
		} else if c.Verdict.Bad() {
			others = append(others, cmp.Or(c.File, c.Host))
		}
	}
	return inOrder(hosts), others
}

// UnmeasuredHosts returns the hosts that were not measured, for no fault of theirs.
func (f *Fleet) UnmeasuredHosts() (hosts []string) {
	for _, c := range f.Cards {
		if c.Verdict == Unmeasured && c.realHost {
			hosts = append(hosts, c.Host)
		}
	}
	return inOrder(hosts)
}

// Complete tells for each host whether it has all its results, so that measuring it again would add nothing.
func (f *Fleet) Complete() map[string]bool {
	complete := map[string]bool{}
	for _, c := range f.Cards {
		soFar, seen := complete[c.Host]
		complete[c.Host] = (soFar || !seen) && !c.incomplete
	}
	return complete
}

// inOrder puts n2 before n10, and keeps each name once.
func inOrder(hosts []string) []string {
	slices.Sort(hosts)
	hosts = slices.Compact(hosts)
	collate.New(language.Und, collate.Numeric).SortStrings(hosts)
	return hosts
}
