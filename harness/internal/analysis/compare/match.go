package compare

import (
	"cmp"
	"fmt"
	"strings"

	"clsuite/harness/internal/record"
)

// A Matcher says which cases are compared. It returns a row without a verdict for each pair.
type Matcher func(base, next []*record.Case) []*Row

// ByID pairs the cases by id. Where each side has one variant of a workload, those two are a pair
// whatever they are called, so that two devices' default variants can be compared.
func ByID(base, next []*record.Case) []*Row {
	baseVariants, nextVariants := byWorkload(base), byWorkload(next)
	unmatched := make(map[string]*record.Case, len(next))
	for _, c := range next {
		unmatched[c.ID] = c
	}
	rows := make([]*Row, 0, len(base))
	for _, c := range base {
		row := &Row{ID: c.ID, Base: c, New: unmatched[c.ID]}
		if key := workload(c); row.New == nil && len(baseVariants[key]) == 1 && len(nextVariants[key]) == 1 {
			row.New = nextVariants[key][0]
			row.ID, row.BaseID = row.New.ID, c.ID
		}
		delete(unmatched, row.ID)
		rows = append(rows, row)
	}
	for _, c := range next {
		if unmatched[c.ID] != nil {
			rows = append(rows, &Row{ID: c.ID, New: c})
		}
	}
	return rows
}

// AgainstFirst pairs every new case with the baseline's first, as tuning does with its default.
func AgainstFirst(base, next []*record.Case) (rows []*Row) {
	for _, c := range next {
		rows = append(rows, &Row{ID: c.ID, Base: base[0], New: c})
	}
	return rows
}

func byWorkload(cases []*record.Case) map[string][]*record.Case {
	variants := make(map[string][]*record.Case, len(cases))
	for _, c := range cases {
		key := workload(c)
		variants[key] = append(variants[key], c)
	}
	return variants
}

// workload is a case's id without the variant.
func workload(c *record.Case) string {
	parts := strings.SplitN(c.ID, "/", 3)
	if len(parts) < 3 {
		return c.ID
	}
	return parts[0] + "//" + parts[2]
}

// byStatus gives the verdict on a row that has no two times to compare, and "" for one that has.
func (c *Comparison) byStatus(row *Row) (verdict Verdict, reason string) {
	base, next := row.Base, row.New
	switch {
	// An unchecked case never counts as a known failure, because it would hide every later failure.
	case next != nil && next.Status == record.Unchecked:
		return Failed, outcome(next)
	case next != nil && next.Status.Failed() && (base == nil || base.Status == record.Skipped):
		return Failed, outcome(next)
	case base == nil && next.Status != record.Pass:
		return Added, outcome(next)
	case base == nil:
		return Added, ""
	case next == nil && c.New.Unfinished:
		return Missing, "the new run was cut short"
	case next == nil:
		return Missing, "the new run does not have it"
	}
	switch before := MilderFailure(base, next); {
	case before != "":
		return Failed, fmt.Sprintf("%s (the baseline had %s)", outcome(next), before)
	case base.Status != record.Pass && next.Status == record.Skipped:
		return Skipped, record.FirstLine(next.Message)
	case base.Status != record.Pass && next.Status != record.Pass:
		return KnownFailure, outcome(next)
	case next.Status != record.Pass:
		return Failed, outcome(next)
	case base.Status != record.Pass:
		return Fixed, "was " + string(base.Status)
	case next.FailedVariant() != nil && next.FailedVariant().ID == base.ID:
		return Failed, outcome(next.FailedVariant())
	case c.StatusesOnly:
		return Same, ""
	}
	if reason := c.whyIncomparable(base, next); reason != "" {
		return Incomparable, reason
	}
	return "", ""
}

// whyIncomparable says why two passing cases' times do not measure the same thing, or returns "".
func (c *Comparison) whyIncomparable(base, next *record.Case) string {
	// A host driver may size its generated input by the device, and then the rates can still be compared.
	was, now := c.Base.Device, c.New.Device
	scaled := !was.SameHardware(now) && WorkRatio(base, next) != 1 && base.DatasetPath == ""
	burnt := base.Burn != nil || next.Burn != nil
	switch baseCache, nextCache := c.Base.Settings.Cache, c.New.Settings.Cache; {
	case !burnt && baseCache != nextCache && baseCache != "" && nextCache != "":
		return fmt.Sprintf("the cache was %s and is now %s", baseCache, nextCache)
	case !scaled && base.InputSHA256 != next.InputSHA256:
		return "the inputs differ"
	case !scaled && changed(base.Params, next.Params) != nil:
		return "the parameters differ: " + strings.Join(changed(base.Params, next.Params), ", ")
	case burnt:
		return whyBurnsIncomparable(base.Burn, next.Burn)
	case base.KernelNS <= 0:
		return "the baseline has no time for it"
	case next.KernelNS <= 0:
		return "the new run has no time for it"
	case timedDifferently(base, next, was.Type == now.Type):
		return fmt.Sprintf("the timing method was %s and is now %s",
			cmp.Or(base.TimingMethod, record.Events), cmp.Or(next.TimingMethod, record.Events))
	}
	return ""
}

// timedDifferently reports whether only one side's timing method includes launch overhead. Gated and plain events are
// comparable where each is the best method available: between a GPU and a CPU, or between two variants.
func timedDifferently(base, next *record.Case, likeDevices bool) bool {
	sameLaunches := likeDevices && base.LaunchesSHA256 != "" && base.LaunchesSHA256 == next.LaunchesSHA256
	wallClock := base.TimingMethod == record.WallClock || next.TimingMethod == record.WallClock
	return base.TimingMethod != next.TimingMethod && (sameLaunches || wallClock)
}

// changed lists the parameters that both sides have, with different values.
func changed(base, next record.Values) (changes []string) {
	for _, name := range base.Names() {
		if was, now := untyped(base[name]), untyped(next[name]); now != nil && was != now {
			changes = append(changes, fmt.Sprintf("%s was %v and is now %v", name, base[name], next[name]))
		}
	}
	return changes
}

// untyped makes 2 equal to 2.0, because tools that rewrite JSON turn one into the other.
func untyped(value any) any {
	if whole, ok := value.(int64); ok {
		return float64(whole)
	}
	return value
}

func outcome(c *record.Case) string {
	line, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	return strings.TrimSuffix(string(c.Status)+": "+strings.TrimSpace(line), ": ")
}
