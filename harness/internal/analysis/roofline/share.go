package roofline

import (
	"fmt"

	"clsuite/harness/internal/record"
)

// A Share tells how near a case comes to its roofline, and which limit is the bottleneck.
type Share struct {
	Limit Kind
	// Fraction is the least time that the limit allows, over the case's time.
	Fraction float64
}

// String returns text such as "93% of global".
func (s Share) String() string { return fmt.Sprintf("%s%% of %s", percent(s.Fraction), s.Limit) }

func percent(fraction float64) string {
	if fraction < 0.1 {
		return fmt.Sprintf("%.1f", 100*fraction)
	}
	return fmt.Sprintf("%.0f", 100*fraction)
}

// Share finds which takes longest at the limits: the case's bytes, its flops, or one launch. It reports false for peak
// itself, for a case without a time or without bytes and flops, and where a limit on its work was not measured, since
// that limit might be the bottleneck.
func (l Limits) Share(c *record.Case) (Share, bool) {
	if c.Benchmark == Benchmark || !timed(c) || c.Bytes <= 0 && c.Flops <= 0 {
		return Share{}, false
	}
	var binding Share
	for _, work := range []struct {
		kind   Kind
		amount int
	}{{Global, c.Bytes}, {Kind(c.Arithmetic), c.Flops}, {Launch, 1}} {
		rate, known := l[work.kind]
		if !known {
			if work.amount > 0 && work.kind != Launch {
				return Share{}, false
			}
			continue
		}
		if fraction := float64(work.amount) / rate / c.KernelNS; fraction > binding.Fraction {
			binding = Share{work.kind, fraction}
		}
	}
	return binding, true
}

// TooSmall reports whether a case has too little work to fill the device, which makes its share meaningless. On a GPU,
// that is work which would take only a few launches' time at the peak rates. A CPU's few cores are filled by much less,
// so there the case's own time must be that short. A case that gets near a limit is never too small.
func (l Limits) TooSmall(c *record.Case, device record.Device) bool {
	const fewLaunches, near = 10, 0.5
	share, known := l.Share(c)
	if !known || l[Launch] <= 0 || share.Fraction >= near && share.Limit != Launch {
		return false
	}
	ns := c.KernelNS
	if device.Type != "cpu" {
		ns *= share.Fraction
	}
	return ns < fewLaunches/l[Launch]
}

// Excess says how a share can be over 100%, or returns "" for one that is not. cache is the run's cache mode.
func (s Share) Excess(cache string) string {
	// A share is shown in whole percent.
	switch {
	case s.Fraction < 1.005:
		return ""
	case s.Limit == Global && cache == record.Warm:
		return "with --cache warm, a part of the data comes from the cache, which is faster than memory"
	case s.Limit == Global:
		return "global is the rate of a long copy, which a kernel beats if it mostly reads, or if its writes stay in the cache"
	case s.Limit == Launch:
		return "launch is the time of each kernel in a chain, and a single short kernel can take less"
	}
	return fmt.Sprintf("peak's %s was disturbed or ran at a lower clock, or the kernel has faster instructions "+
		"than multiply-adds", s.Limit)
}
