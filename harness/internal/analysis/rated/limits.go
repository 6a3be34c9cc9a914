package rated

import (
	"cmp"
	"fmt"
	"slices"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// floors has the least share of its rating that a healthy card reaches in each kind that can be rated. Half the
// clock or half the lanes fall below it. fp64 has none, since vendors slow it down in some products.
var floors = map[roofline.Kind]float64{
	roofline.FP32: 0.75, roofline.FP64: 0, roofline.Global: 0.65, roofline.Upload: 0.5, roofline.Download: 0.5,
}

// CanBeRated reports whether any device has a rating of this kind.
func CanBeRated(kind roofline.Kind) bool {
	_, can := floors[kind]
	return can
}

// A Limit is what a case of peak measured, beside its rating.
type Limit struct {
	Kind     roofline.Kind
	Measured float64
	Rating   record.Rating
	// Cause is set if the limit is far below its rating.
	Cause string
	// OutsideCard is set if the Cause lies in the host or in another program.
	OutsideCard bool
}

// Share is the part of the rating that was reached.
func (l Limit) Share() float64 { return l.Measured / l.Rating.GigaPerS }

func (l Limit) isTransfer() bool { return l.Kind == roofline.Upload || l.Kind == roofline.Download }

// Low reports whether the limit is far below its rating.
func (l Limit) Low() bool { return l.Cause != "" }

// BlamesCard reports whether the limit is low for a cause in the card.
func (l Limit) BlamesCard() bool { return l.Low() && !l.OutsideCard }

// impossible reports whether the limit is further above its rating than a boosted clock, paired instructions or a
// cache can explain. A link may be faster than PCIe by any factor.
func (l Limit) impossible() bool {
	const mostShare = 2.5
	return floors[l.Kind] > 0 && !l.isTransfer() && l.Share() > mostShare
}

const whyImpossible = "so the rating or the time is wrong"

// Shortfall says how far a low limit falls short.
func (l Limit) Shortfall() string {
	return fmt.Sprintf("%s reaches only %.0f%% of its rating (%s of %s)",
		l.Kind, 100*l.Share(), roofline.Figure(l.Measured), l.Kind.Format(l.Rating.GigaPerS))
}

// Warning gives a low limit's shortfall and its likely cause.
func (l Limit) Warning() string { return l.Shortfall() + "; the likely cause is " + l.Cause }

// Limits returns the best of each kind that the result has both measured and rated.
func Limits(r *record.Result) (limits []Limit) {
	best := map[roofline.Kind]Limit{}
	for _, c := range r.Cases {
		if l, rated := LimitOf(r, c); rated && l.Measured > best[l.Kind].Measured {
			best[l.Kind] = l
		}
	}
	for _, kind := range roofline.Kinds {
		if l, found := best[kind]; found {
			limits = append(limits, l)
		}
	}
	return limits
}

// LimitOf holds one case against its rating, and reports whether it has one. It reads none of the result's cases.
func LimitOf(r *record.Result, c *record.Case) (Limit, bool) {
	kind, rate := roofline.Measured(c)
	if rate <= 0 || !CanBeRated(kind) || !asShipped(r, c) {
		return Limit{}, false
	}
	l := Limit{Kind: kind, Measured: rate, Rating: Of(r)[string(kind)]}
	if l.Rating.GigaPerS <= 0 {
		return Limit{}, false
	}
	if l.Share() < floors[kind] {
		l.Cause, l.OutsideCard = cause(r, c, l)
	}
	return l, true
}

// asShipped reports whether a case of peak ran with a size and options at which it should reach its rating. A small
// size, a kernel for CPUs or the user's own options would make a healthy card look slow.
func asShipped(r *record.Result, c *record.Case) bool {
	resized := slices.ContainsFunc(c.Overrides.Names(), func(name string) bool { return name != roofline.Axis })
	return (c.Dataset == "default" || c.Dataset == "large") && !resized && c.Variant != "cpu" &&
		c.BenchmarkPath == "" && len(r.Settings.Defines) == 0 && r.Settings.BuildOpts == ""
}

func cause(r *record.Result, c *record.Case, l Limit) (text string, outsideCard bool) {
	if 2*len(c.UnsharedMedians()) <= len(c.RoundMedians()) && len(c.Rounds) > 0 {
		return "another process, which was using the card", true
	}
	t := cmp.Or(r.Telemetry, &record.Telemetry{})
	if l.isTransfer() {
		return linkCause(t.Link)
	}
	usual, state := health.State{PowerLimitW: t.DefaultPowerLimitW}, health.Of(r, c)
	if usual.ClockMHz = float64(r.Device.ClockMHz); l.Kind == roofline.Global {
		usual.MemoryClockMHz = t.MaxMemoryClockMHz
	}
	if lowered := health.CauseOfSlowdown(usual, state, 1/l.Share()); lowered != "" {
		return lowered, false
	}
	if state.ClockMHz == 0 {
		return "a lowered clock or another program on the card, but no telemetry tells which", false
	}
	return "another container or VM on the card, or the OpenCL driver, since the clocks do not explain it", false
}

func linkCause(l record.Link) (text string, outsideCard bool) {
	switch {
	case l.Narrowed():
		return fmt.Sprintf("the PCIe link, which has %d of its %d lanes", l.Width, l.MaxWidth), false
	case l.Generation > 0 && l.Generation < l.MaxGeneration:
		return fmt.Sprintf("the PCIe link, which ran at generation %d of %d", l.Generation, l.MaxGeneration), false
	}
	return "the host (a shared PCIe switch, a far NUMA node or an IOMMU), since the card's link is not degraded", true
}

// Remark explains a share that would surprise the reader, or returns "".
func (l Limit) Remark() string {
	switch over := l.Share() >= 1.005; {
	case l.Rating.GigaPerS <= 0:
		return ""
	case l.Kind == roofline.FP64 && l.Share() < floors[roofline.FP32]:
		return "not judged, since some products slow fp64 down"
	case !over:
		return ""
	case l.impossible():
		return "far over 100%, " + whyImpossible
	case l.Kind == roofline.Global:
		return "over 100%, as a large cache allows"
	case l.isTransfer():
		return "over 100%, so the card has a faster link than PCIe"
	}
	return "over 100%, as a boosted clock or paired instructions allow"
}
