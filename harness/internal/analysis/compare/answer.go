package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/evidence"
)

// An Answer says in one line whether anything regressed.
type Answer struct {
	News News
	// Headline agrees with the exit code. Counts accounts for every row.
	Headline, Counts string
}

const (
	noRegression          = "No regression found"
	noSlowdown            = "No slowdown found"
	noNewFailure          = "No new failure"
	regression            = "Regression"
	slowerThanOther       = "Slower"
	lessAccurateThanOther = "Less accurate"
	failedOrMissing       = "Failed or missing"
	cannotVouch           = "Cannot vouch"
	nothingToCompare      = "Nothing to compare"
)

// Headlines lists every headline. A stored report is known by them, so one that a release has printed must stay here.
var Headlines = []string{
	noRegression, noSlowdown, noNewFailure, regression, slowerThanOther, lessAccurateThanOther,
	failedOrMissing, cannotVouch, nothingToCompare,
}

func (a Answer) String() string { return a.Headline + ": " + a.Counts }

// Answer sums the comparison up.
func (c *Comparison) Answer() Answer {
	// Another device or variant may be slower without anything having regressed.
	unlike := !c.Base.Device.SameHardware(c.New.Device) ||
		slices.ContainsFunc(c.Rows, func(row *Row) bool { return row.BaseID != "" })
	a := Answer{News: Good, Headline: noRegression, Counts: c.counts()}
	switch verdict := c.Evidence().Verdict(); {
	case verdict == evidence.Skipped:
		a.News, a.Headline = Doubtful, nothingToCompare
	case verdict == evidence.Unproven:
		a.News, a.Headline = Doubtful, cannotVouch
	case verdict == evidence.Failed && unlike:
		a.News, a.Headline = Bad, failedOrMissing
	case verdict == evidence.Slower && unlike && c.Count(Slower) == 0:
		a.News, a.Headline = Bad, lessAccurateThanOther
	case verdict == evidence.Slower && unlike:
		a.News, a.Headline = Bad, slowerThanOther
	case verdict >= evidence.Slower:
		a.News, a.Headline = Bad, regression
	case c.StatusesOnly:
		a.Headline = noNewFailure
	case unlike:
		a.Headline = noSlowdown
	}
	return a
}

// counts sums up the rows by verdict. Unchanged rows are counted apart, and the other rows without a change share one
// bound.
func (c *Comparison) counts() string {
	rows, bound, slowest := map[Verdict]int{}, 0.0, 0.0
	for _, row := range c.Rows {
		verdict := row.Verdict
		switch {
		case row.Unchanged:
			verdict = Unchanged
		case verdict == Same || verdict == Unsure && c.bounded(row):
			verdict, bound = Same, max(bound, row.High)
		case verdict == Slower:
			slowest = max(slowest, row.Ratio)
		}
		rows[verdict]++
	}
	var parts []string
	for _, verdict := range Verdicts {
		words := string(verdict)
		switch {
		case rows[verdict] == 0:
			continue
		case verdict == Same && bound > 0:
			words = boundText(bound)
		case verdict == Slower && slowest > 1+c.Threshold && rows[verdict] == 1:
			words += fmt.Sprintf(" (%.2f×)", slowest)
		case verdict == Slower && slowest > 1+c.Threshold:
			words += fmt.Sprintf(" (up to %.2f×)", slowest)
		}
		parts = append(parts, fmt.Sprint(rows[verdict], " ", words))
	}
	if len(parts) == 0 {
		parts = []string{"there are no cases"}
	}
	return strings.Join(append([]string{strings.Join(parts, ", ")}, c.flaws()...), "; ") + "."
}

// flaws lists what keeps a comparison from passing, though no row's verdict shows it.
func (c *Comparison) flaws() (flaws []string) {
	if c.Base.Unfinished {
		flaws = append(flaws, "the baseline was cut short")
	}
	if c.New.Unfinished {
		flaws = append(flaws, "the new run was cut short")
	}
	if slices.ContainsFunc(c.Rows, c.hadOtherRuntime) {
		flaws = append(flaws, otherRuntime)
	}
	return flaws
}

func boundText(high float64) string {
	if high <= 1 {
		return "no slower"
	}
	return fmt.Sprintf("at most %.2f× slower", math.Ceil(100*high)/100)
}

// NeedsAttention reports whether a row belongs in the table, or is covered by the answer's counts. A row that compares
// two variants is always shown.
func (c *Comparison) NeedsAttention(row *Row) bool {
	quiet := row.Unchanged || row.Verdict == Same || row.Verdict == Skipped ||
		row.Verdict == Unsure && c.closelyBounded(row) && c.bounded(row)
	return !quiet || row.ChangedCheck != "" || row.Accuracy != "" || row.BaseID != "" && row.Ratio > 0
}
