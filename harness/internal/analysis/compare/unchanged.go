package compare

import (
	"slices"

	"clsuite/harness/internal/record"
)

// SameSetUp reports whether two runs are known to have the same device, runtime and build options. Without the
// hashes of its libraries, a runtime may have been rebuilt under the same version.
func SameSetUp(base, next *record.Result) bool {
	unhashed := func(l record.Library) bool { return l.SHA256 == "" }
	known := len(base.Device.Libraries) > 0 && !slices.ContainsFunc(base.Device.Libraries, unhashed)
	return known && record.RuntimeChange(base, next) == "" && base.Device.Card().ID() == next.Device.Card().ID() &&
		base.Settings.BuildOpts == next.Settings.BuildOpts
}

// SameCode reports whether two measured cases are known to have the same kernels, defines and launches.
func SameCode(base, next *record.Case) bool {
	return base.ID == next.ID && base.SourceSHA256 != "" && base.SourceSHA256 == next.SourceSHA256 &&
		base.LaunchesSHA256 != "" && base.LaunchesSHA256 == next.LaunchesSHA256
}

// EnoughStoredRounds reports whether a baseline's case has enough rounds for a test against its stored time.
func EnoughStoredRounds(base *record.Case) bool { return len(base.UnsharedMedians()) >= fewestStored }

// judgeUnchanged passes a stored row whose code and set-up are the baseline's, however loose its bound. Only the
// machine can have slowed such a row, and the test against the stored time has found no such slowdown. A row stays
// unsure if it has too few rounds for that test, or if some were set aside.
func (c *Comparison) judgeUnchanged(row *Row) {
	if !c.sameSetUp || !SameCode(row.Base, row.New) || row.SetAside > 0 {
		return
	}
	switch {
	case row.Verdict == Slower:
		row.Reason = "its kernels, launches and runtime are unchanged, so the machine has become slower"
	case row.Verdict == Faster:
		row.Reason = "its kernels, launches and runtime are unchanged, so the machine has become faster"
	case row.Verdict == Same:
		row.Unchanged = true
	case row.High > 0:
		row.Verdict, row.Reason, row.Unchanged = Unchanged, "", true
	}
}
