package rated

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// A State is the answer to whether a device works as it should.
type State string

// The states, from the worst to the best. The worst that applies is given.
const (
	NotHealthy State = "Not healthy"
	// Failed leaves open whether the device or the kernel is to blame.
	Failed   State = "Failed"
	CutShort State = "Cut short"
	Unsure   State = "Unsure"
	// Unrated is for right answers at a speed that cannot be judged.
	Unrated State = "Speed not judged"
	Healthy State = "Healthy"
)

// A Verdict has a sentence that sums up its State, and the reasons behind that.
type Verdict struct {
	State   State
	Summary string
	Reasons []string
}

// Judge says whether the device of a run is healthy: its answers right, its error counters clean, and its limits
// near their ratings.
func Judge(r *record.Result) Verdict {
	limits, tally := Limits(r), r.Tally()
	reasons := shortfalls(limits)
	faults := health.Faults(r.Telemetry)
	for _, fault := range faults {
		reasons = append(reasons, fault.String())
	}
	failures := fmt.Sprintf("%d of %d cases did not pass", tally.Failed, len(r.Cases))
	slow := slices.ContainsFunc(limits, Limit.BlamesCard)
	if (slow || len(faults) > 0) && tally.Failed > 0 {
		reasons = append(reasons, failures)
	}
	switch doubts, impossible := cardWarnings(r), impossibilities(limits); {
	case slow:
		return Verdict{NotHealthy, "the card is far below its rating", reasons}
	case len(faults) > 0:
		return Verdict{NotHealthy, "the card's error counters show a fault", reasons}
	case tally.Failed > 0:
		return Verdict{Failed, failures, reasons}
	case r.Unfinished:
		return Verdict{CutShort, "the run did not finish", reasons}
	case tally.Passed == 0:
		return Verdict{Unsure, "no case ran", nil}
	case len(reasons) > 0:
		return Verdict{Unsure, "every answer is right, but something outside the card slows it down", reasons}
	case len(doubts) > 0:
		return Verdict{Unsure, "every answer is right, but the card has warnings", doubts}
	case len(impossible) > 0:
		return Verdict{Unrated, "every answer is right", impossible}
	case !slices.ContainsFunc(limits, func(l Limit) bool { return l.Kind == roofline.FP32 || l.Kind == roofline.Global }):
		return Verdict{Unrated, "every answer is right", []string{whyUnrated(r)}}
	}
	return Verdict{Healthy, "every answer is right, and the card is as fast as it should be", reached(limits)}
}

// shortfalls lists the limits that are far below their ratings. A cause is named once, after the limits that share it.
func shortfalls(limits []Limit) (reasons []string) {
	low := slices.DeleteFunc(slices.Clone(limits), func(l Limit) bool { return !l.Low() })
	for i, l := range low {
		if reasons = append(reasons, l.Shortfall()); i+1 == len(low) || low[i+1].Cause != l.Cause {
			reasons = append(reasons, "the likely cause is "+l.Cause)
		}
	}
	return reasons
}

func impossibilities(limits []Limit) (reasons []string) {
	for _, l := range limits {
		if l.impossible() {
			reasons = append(reasons, fmt.Sprintf("%s reaches %.0f%% of its rating, %s", l.Kind, 100*l.Share(), whyImpossible))
		}
	}
	return reasons
}

// cardWarnings has the first warning of each kind that points to the hardware. A lowered clock is not among them,
// since healthy cards reach their power limit.
func cardWarnings(r *record.Result) (texts []string) {
	for _, code := range []record.WarningCode{record.NarrowLink, record.NewECCErrors, record.SlowChunks} {
		for _, c := range r.Cases {
			if i := slices.Index(c.WarningCodes, code); i >= 0 && i < len(c.Warnings) {
				texts = append(texts, record.FirstLine(c.Warnings[i]))
				break
			}
		}
	}
	return texts
}

func whyUnrated(r *record.Result) string {
	switch ratings := Of(r); {
	case r.Device.Type == "cpu":
		return "a CPU has no rating, since OpenCL tells neither its vector units nor its memory's bus"
	case ratings[string(roofline.FP32)].GigaPerS <= 0 && ratings[string(roofline.Global)].GigaPerS <= 0:
		return "the device's rating is unknown, since its OpenCL driver names no architecture that suite knows"
	}
	return `the run lacks peak's fp32 and global at their usual sizes and options: "suite run" measures them`
}

// reached gives the shares on which a healthy verdict rests, and names the limits that it could not use.
func reached(limits []Limit) (reasons []string) {
	var shares, unjudged []string
	for _, kind := range roofline.Kinds {
		i := slices.IndexFunc(limits, func(l Limit) bool { return l.Kind == kind })
		if floors[kind] > 0 && i >= 0 {
			shares = append(shares, fmt.Sprintf("%s %.0f%%", kind, 100*limits[i].Share()))
		} else if floors[kind] > 0 {
			unjudged = append(unjudged, string(kind))
		}
	}
	reasons = []string{"it reaches these shares of its ratings: " + strings.Join(shares, ", ")}
	if len(unjudged) > 0 {
		reasons = append(reasons, "not measured or not rated, and so not judged: "+strings.Join(unjudged, ", "))
	}
	return reasons
}
