package fleet

import (
	"slices"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// A bottleneck is the part of a machine that a case's time depends on most.
type bottleneck int

const (
	memory bottleneck = iota
	arithmetic
	transfers
	launches
	bottlenecks
)

func bottleneckOf(c *record.Case, limits roofline.Limits) bottleneck {
	// The ridge point of today's GPUs lies at 10 to 100 flops a byte.
	const ridge = 20
	kind, _ := roofline.Measured(c)
	if share, known := limits.Share(c); known {
		kind = share.Limit
	}
	switch kind {
	case roofline.Upload, roofline.Download:
		return transfers
	case roofline.Launch:
		if c.Benchmark == roofline.Benchmark {
			return launches
		}
	case roofline.Global:
		return memory
	case "":
	default:
		// Local memory runs at the cores' clock too.
		return arithmetic
	}
	if c.Flops > ridge*c.Bytes {
		return arithmetic
	}
	return memory
}

// explain says what each slow card's pattern points to.
func (g *Group) explain(baseline *Card) {
	usual := map[string]health.State{}
	for _, cards := range byHost(g.Cards) {
		keepsUp := func(c *Card) bool {
			return !slices.ContainsFunc(c.Cases, func(s SlowCase) bool { return !s.VsBaseline })
		}
		wholeHost := len(cards) > 1 && len(cards) < g.Size && !slices.ContainsFunc(cards, keepsUp)
		for _, c := range cards {
			var causes []string
			if wholeHost {
				causes = append(causes, "every card of this host is slow, which points to the host: "+
					"its cooling, its power supply or its settings")
			}
			if len(c.Cases) > 0 {
				causes = append(causes, c.pattern())
				worst := c.Cases[0]
				if _, known := usual[worst.ID]; !known {
					usual[worst.ID] = usualState(g.Cards, worst.ID)
				}
				against := usual[worst.ID]
				if worst.VsBaseline {
					against = usualState([]*Card{baseline}, worst.ID)
				}
				if cause := health.Cause(against, usualState([]*Card{c}, worst.ID)); cause != "" {
					causes = append(causes, "the likely cause is "+cause)
				}
			}
			c.Findings = slices.Concat(causes, c.Findings)
		}
	}
}

// usualState returns the median clocks and power limit of some cards during a case.
func usualState(cards []*Card, id string) (usual health.State) {
	var states []health.State
	for _, c := range cards {
		if i := slices.IndexFunc(c.timings, func(t timing) bool { return t.id == id }); i >= 0 {
			states = append(states, c.timings[i].state)
		}
	}
	if len(states) == 1 {
		return states[0]
	}
	middle := func(figure func(health.State) float64) float64 {
		var known []float64
		for _, state := range states {
			if figure(state) > 0 {
				known = append(known, figure(state))
			}
		}
		return stats.Median(known)
	}
	usual.ClockMHz = middle(func(s health.State) float64 { return s.ClockMHz })
	usual.MemoryClockMHz = middle(func(s health.State) float64 { return s.MemoryClockMHz })
	usual.PowerLimitW = middle(func(s health.State) float64 { return s.PowerLimitW })
	return usual
}

func (c *Card) pattern() string {
	var slow, all [bottlenecks]int
	for _, t := range c.timings {
		all[t.bottleneck]++
	}
	for _, s := range c.Cases {
		slow[s.bottleneck]++
	}
	share := func(b bottleneck) float64 { return float64(slow[b]) / float64(max(all[b], 1)) }
	switch {
	case slow[transfers] == len(c.Cases):
		return "transfers alone are slow, which points to the PCIe link"
	case slow[launches] == len(c.Cases):
		return "launches alone are slow, which points to the host's CPU or the OpenCL driver"
	case slow[memory]+slow[arithmetic] == 0:
		return "transfers and launches alone are slow, which points to the PCIe link or the host's CPU"
	case min(share(memory), share(arithmetic)) >= 0.75:
		return "nearly every case is slow, which points to the whole card: its clocks, its power limit or its cooling"
	case share(memory) > share(arithmetic):
		return "the slow cases are mostly memory-bound, which points to the card's memory"
	}
	return "the slow cases are mostly bound by arithmetic, which points to the cores' clock or number"
}
