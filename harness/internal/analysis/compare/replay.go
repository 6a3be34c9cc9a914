package compare

import (
	"clsuite/harness/internal/record"
)

// replays returns what the new run has of this baseline's kernels, by the baseline's ids.
func (c *Comparison) replays() map[string]record.ReplayedCase {
	byID := map[string]record.ReplayedCase{}
	if replay := c.New.Replay; replay != nil && replay.BaselineStarted.Equal(c.Base.Started) {
		for _, replayed := range replay.Cases {
			byID[replayed.ID] = replayed
		}
	}
	return byID
}

// chooseReplay returns the method and its replay, or else the reason why stored times have to be used.
func chooseReplay(was *record.Case, replays map[string]record.ReplayedCase) (Method, *record.Case, string) {
	replayed := replays[was.ID]
	if replayed.Case == nil {
		return Stored, nil, replayed.WhyNot
	}
	if why := ReplayMismatch(was, replayed.Case); why != "" {
		return Stored, nil, why
	}
	return Replayed, replayed.Case, ""
}

// ReplayMismatch says why a case that was run again cannot stand for the stored one, or returns "".
func ReplayMismatch(was, replay *record.Case) string {
	switch {
	case replay.InputSHA256 != was.InputSHA256 && replay.InputSHA256 != "":
		return "the baseline's input can no longer be made"
	case replay.LaunchesSHA256 != was.LaunchesSHA256 && replay.LaunchesSHA256 != "":
		return "the host driver has changed"
	case replay.Status != record.Pass:
		return "the baseline's kernel no longer passes here (" + outcome(replay) + ")"
	case replay.KernelNS <= 0 || replay.SourceSHA256 != was.SourceSHA256:
		return "the replay is not of this baseline's kernel"
	case replay.TimingMethod != was.TimingMethod:
		return "the replay was timed by another method"
	}
	return ""
}

// againstStored pairs the stored times with the replay's, or else with the new ones.
func (r *Row) againstStored() pair {
	if r.replay != nil {
		return newPair(r.Base, r.replay, false)
	}
	return r.times
}

// judgeMachine compares a replay with its stored times. A degraded machine slows both sides of a replayed
// row alike, so the row's own ratio would not show it.
func (c *Comparison) judgeMachine(row *Row, d drift) {
	p := row.againstStored()
	row.ReplayRatio, row.CalibrationRatio, row.degraded = p.ratio(), p.controlRatio(), c.hugelySlower(p, 0)
	if row.degraded || p.fewest() < fewestStored {
		return
	}
	// Workers in lock-step keep their disturbed samples too, so the slowdown must also show in the fastest samples.
	s := c.testStored(p, d)
	row.degraded = s.verdict == Slower && p.fastestChange() > s.margin
}
