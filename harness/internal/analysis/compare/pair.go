package compare

import (
	"cmp"
	"math"
	"slices"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// A pair is the rounds of two passing cases that may be compared.
type pair struct {
	base, next side
	// work is the new side's work over the baseline's.
	work float64
	// matched is set if the sides' rounds were taken in pairs, and are stored in that order.
	matched bool
	// shared counts the rounds that were set aside for a neighbour on the device.
	shared int
}

type side struct {
	rounds []record.Round
	// medians has each round's median, and ns is the median of those.
	medians []float64
	ns      float64
	// fastest is the shortest sample, also of the rounds that were set aside.
	fastest float64
	// onHost is false for gated times, in which the host has no part.
	onHost bool
}

func newPair(base, next *record.Case, inTurn bool) pair {
	p := pair{work: WorkRatio(base, next), matched: inTurn && len(base.Rounds) == len(next.Rounds)}
	usable := func(c *record.Case, i int) bool { return len(c.Rounds[i].SamplesNS) > 0 && !c.Rounds[i].SharedDevice }
	take := func(c, other *record.Case) side {
		all, _ := timeOf(c)
		s := side{onHost: c.TimingMethod != record.GatedEvents, fastest: all}
		for i, round := range c.Rounds {
			if round.SharedDevice {
				p.shared++
			}
			if len(round.SamplesNS) > 0 {
				s.fastest = min(s.fastest, float64(slices.Min(round.SamplesNS)))
			}
			if usable(c, i) && (!p.matched || usable(other, i)) {
				s.rounds, s.medians = append(s.rounds, round), append(s.medians, stats.Median(round.SamplesNS))
			}
		}
		s.ns = cmp.Or(stats.Median(s.medians), all)
		return s
	}
	p.base, p.next = take(base, next), take(next, base)
	return p
}

// WorkRatio is the new work over the baseline's. It goes by the first measure of work that both cases have.
func WorkRatio(base, next *record.Case) float64 {
	for _, work := range [][2]int{{base.Flops, next.Flops}, {base.Bytes, next.Bytes}, {base.Items, next.Items}} {
		if work[0] > 0 && work[1] > 0 {
			return float64(work[1]) / float64(work[0])
		}
	}
	return 1
}

// ratio is that of the times for equal work.
func (p pair) ratio() float64 { return p.next.ns / p.base.ns / p.work }

// fewest returns the rounds of the side that has fewer.
func (p pair) fewest() int { return min(len(p.base.rounds), len(p.next.rounds)) }

// forEqualWork returns the rounds' medians, with the new ones scaled to the baseline's work.
func (p pair) forEqualWork() (base, next []float64) {
	for _, ns := range p.next.medians {
		next = append(next, ns/p.work)
	}
	return p.base.medians, next
}

// wakeUp is how many nanoseconds the host may add to every sample of one process, by how its threads sleep. On PoCL the
// same empty kernel takes 0.3 µs in one process and 13 µs in the next, and no reading of the host shows why.
func (p pair) wakeUp() float64 {
	if !p.base.onHost && !p.next.onHost {
		return 0
	}
	return 50e3
}

// fastestChange is the logarithm of the ratio, going by each round's fastest sample.
func (p pair) fastestChange() float64 {
	fastest := func(s side) float64 {
		var times []int64
		for _, round := range s.rounds {
			times = append(times, slices.Min(round.SamplesNS))
		}
		return stats.Median(times)
	}
	return math.Log(fastest(p.next) / fastest(p.base) / p.work)
}
