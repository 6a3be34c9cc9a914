package fleet

import (
	"math"
	"slices"
	"sort"
	"strings"

	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// hiccup is the distance from a card's median round, as a logarithm, beyond which a round is an outlier and is left out
// of the card's mean.
const hiccup = 0.1

// A timing is what is kept of a case that passed.
type timing struct {
	task task
	// id is the case's name in a report.
	id string
	// conditions must be equal for two times of one case to be comparable.
	conditions string
	bottleneck bottleneck
	// work is what the times are divided by, since some cases scale their work with the device.
	work float64
	// ns is the mean of the usual rounds. Where a case takes one of two times by chance, the median jumps between
	// them, and the mean does not.
	ns float64
	// rounds has the logarithm of each round's time over ns, in rising order.
	rounds []float32
	// state holds the card's clocks and power limit during the case.
	state health.State
	// judged is set once the time has been compared with others.
	judged bool
}

// newTiming returns a timing without a time if every round shared the card with another process.
func newTiming(r *record.Result, c *record.Case, of task, limits roofline.Limits) timing {
	conditions := []string{c.TimingMethod, c.SourceSHA256, r.Settings.Cache, r.Settings.BuildOpts}
	t := timing{
		task: of, id: c.ID, conditions: strings.Join(conditions, "\n"), bottleneck: bottleneckOf(c, limits),
		work: c.CountedWork(), state: health.Of(r, c),
	}
	if all, alone := c.RoundMedians(), c.UnsharedMedians(); len(all) == 0 {
		t.setRounds([]float64{c.KernelNS})
	} else if len(alone) > 0 {
		t.setRounds(alone)
		t.ns *= c.KernelNS / stats.Median(all)
	}
	return t
}

func (t *timing) setRounds(ns []float64) {
	logs := stats.Logs(ns)
	slices.Sort(logs)
	mean := stat.Mean(usualRounds(logs), nil)
	t.ns, t.rounds = math.Exp(mean), make([]float32, len(logs))
	for i, log := range logs {
		t.rounds[i] = float32(log - mean)
	}
}

// usualRounds returns the sorted log times without their outliers.
func usualRounds[T float32 | float64](sorted []T) []T {
	median := sorted[(len(sorted)-1)/2]
	from, _ := slices.BinarySearch(sorted, median-hiccup)
	to, _ := slices.BinarySearch(sorted, median+hiccup)
	return sorted[from:to]
}

// roundVariance is the variance that the noise of its rounds alone gives a card's time.
func (c *Column) roundVariance() float64 {
	var squares, dof, shares, cards float64
	for _, t := range c.timings {
		if t == nil {
			continue
		}
		usual := usualRounds(t.rounds)
		for _, round := range usual {
			squares += float64(round * round)
		}
		dof, shares, cards = dof+float64(len(usual)-1), shares+1/float64(len(usual)), cards+1
	}
	return squares / max(1, dof) * shares / cards
}

// hasNoisyRounds reports whether the rounds of more than a few cards lie this far apart.
func (c *Column) hasNoisyRounds(apart float64) bool {
	const few = 0.02
	noisy := 0.0
	for _, t := range c.timings {
		if t != nil && float64(t.rounds[len(t.rounds)-1]-t.rounds[0]) > apart {
			noisy++
		}
	}
	return noisy > few*float64(len(c.timings))
}

// A pool holds the rounds of a case's healthy cards, less each card's overall speed.
type pool struct {
	all []float64
	// slowestUsual is the slowest round that is not an outlier.
	slowestUsual float64
}

// pool gathers the rounds of the healthy cards. rests has each card's excess time without its overall speed.
func (c *Column) pool(rests []float64, healthy stats.Population) pool {
	p := pool{slowestUsual: math.Inf(-1)}
	for i, t := range c.timings {
		if healthy.Contains(rests[i]) {
			p.all = append(p.all, t.roundsAround(rests[i])...)
			p.slowestUsual = max(p.slowestUsual, rests[i]+float64(slices.Max(usualRounds(t.rounds))))
		}
	}
	return p
}

func (t *timing) roundsAround(mean float64) []float64 {
	rounds := make([]float64, len(t.rounds))
	for i, round := range t.rounds {
		rounds[i] = mean + float64(round)
	}
	return rounds
}

// couldGive reports whether a healthy card has rounds as slow as these with a probability above alpha. It assumes no
// distribution: each round's rank in the pool is a p-value, and Fisher's method combines them.
//
// Much slower rounds in the pool would only mask the card's rounds, so the ranks stop at the card's slowest round. That
// round may be an outlier itself, so the test is repeated without it, down to the median.
func (p pool) couldGive(rounds []float64, alpha float64) bool {
	const slack = 0.01
	// Most pools are never tested, so they are sorted only here.
	slices.Sort(p.all)
	if p.liesFarBelow(rounds, alpha) {
		return false
	}
	for n := len(rounds); 2*n > len(rounds); n-- {
		ceiling := sort.SearchFloat64s(p.all, rounds[n-1]+slack)
		slower := func(round float64) int { return ceiling - sort.SearchFloat64s(p.all, round) }
		// A small pool cannot give a small p-value, so it is enough that every round is slower than the whole pool.
		if n == len(rounds) && slower(rounds[0]) == 0 {
			return false
		}
		var negativeLogP float64
		for _, round := range rounds[:n] {
			negativeLogP -= math.Log((float64(slower(round)) + 0.5) / float64(ceiling+1))
		}
		if (distuv.Gamma{Alpha: float64(n), Beta: 1}).Survival(negativeLogP) < alpha {
			return false
		}
	}
	return true
}

// liesFarBelow supplements the rank test, which ignores by how much a round is slower. It reports whether the card's
// mean is slower than the whole pool, and its slowest usual round clearly so. The p-value is that of having most of the
// rounds beyond the pool.
func (p pool) liesFarBelow(rounds []float64, alpha float64) bool {
	const plainly = 0.03
	usual, chance := usualRounds(rounds), 1.0
	for i := range len(rounds)/2 + 1 {
		chance *= float64(len(rounds)-i) / float64(len(p.all)+len(rounds)-i)
	}
	if chance >= alpha {
		return false
	}
	slowest := p.all[len(p.all)-1]
	return stat.Mean(usual, nil) > slowest && slices.Max(usual) > slowest+plainly
}
