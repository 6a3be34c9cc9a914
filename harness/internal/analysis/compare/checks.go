package compare

import (
	"fmt"

	"clsuite/harness/internal/record"
)

// changedCheck names the part of a row's check that differs between its sides. What is "" if the results show none.
func (c *Comparison) changedCheck(row *Row) Difference {
	base, next := row.Base, row.New
	// Different inputs have different right answers, so that is no change of the check.
	if base == nil || next == nil || base.InputSHA256 != next.InputSHA256 {
		return Difference{}
	}
	// An older result has no tolerance, and so shows no change in it.
	was, now := base.Check, next.Check
	// A host driver may derive its tolerance from the way in which a variant sums on a device.
	byManifest := was.ExpectationSHA256 != "" && now.ExpectationSHA256 != ""
	alike := row.BaseID == "" && c.Base.Device.SameHardware(c.New.Device) && without(base.Defines, next.Defines) == ""
	byHostDriver := was.ExpectationSHA256 == "" && now.ExpectationSHA256 == "" && alike
	bothPass := base.Status == record.Pass && next.Status == record.Pass
	switch {
	case was.Tolerance != "" && now.Tolerance != "" && was.Tolerance != now.Tolerance &&
		(byManifest || byHostDriver && bothPass):
		return Difference{"tolerance", was.Tolerance, now.Tolerance}
	case bothPass && referenceCode(base) != referenceCode(next):
		return Difference{"reference", referenceCode(base), referenceCode(next)}
	case byManifest && was.ExpectationSHA256 != now.ExpectationSHA256:
		return Difference{"expectation", short(was.ExpectationSHA256), short(now.ExpectationSHA256)}
	}
	return Difference{}
}

// referenceCode leaves out the device, since the same kernel is the same check wherever it runs.
func referenceCode(c *record.Case) string {
	if c.Reference == nil {
		return ""
	}
	return fmt.Sprintf("%s (%s)", c.Reference.Variant, short(c.Reference.SourceSHA256))
}

func short(hash string) string { return fmt.Sprintf("%.12s", hash) }

// noteChangedCheck withdraws a speed-up if the check has changed, because a looser check may be the cause.
func (c *Comparison) noteChangedCheck(row *Row) {
	if row.ChangedCheck = c.changedCheck(row).What; row.ChangedCheck != "" && row.Verdict == Faster {
		row.Verdict, row.Reason = Incomparable, "it takes less time, but its check has another "+row.ChangedCheck
	}
}
