package fleet

import (
	"cmp"
	"math"
	"slices"

	"clsuite/harness/internal/stats"
)

const (
	// LeastCards is the size of the smallest group that can be judged. With two cards, either could be the outlier.
	LeastCards = 3
	// leastCasesForOverall are enough to tell a card's overall speed from that of a single case.
	leastCasesForOverall = 5
	// leastRoundsForBound are enough to show how slow a healthy card's round can be.
	leastRoundsForBound = 30
	// falsePositives is the chance that any card of a healthy fleet is called slow, with Bonferroni's correction.
	falsePositives = 0.005
	// mostUnexplained is the largest ratio at which a card still passes if the scatter is too wide to call it slow.
	mostUnexplained = 2
	// mostDetectable stands for a ratio that no card will reach. JSON has no infinity.
	mostDetectable = 1000
)

// betweenCards is the prior for a small group's spread: healthy cards of one model differ by 1 to 2%.
var betweenCards = stats.Spread{Variance: 0.015 * 0.015, DOF: 12}

// A Group is the cards of one model under one runtime.
type Group struct {
	Model   string `json:"name"`
	Runtime string `json:"platform"`
	Size    int    `json:"devices"`
	// Columns are the cases that enough cards have run alike.
	Columns []*Column `json:"cases"`
	// Notes concern the group as a whole.
	Notes []string `json:"notes,omitempty"`
	Cards []*Card  `json:"-"`
}

// A Column is one case across a group.
type Column struct {
	ID string `json:"id"`
	// CentreNS is the time of a typical card, and Scatter the standard deviation of the healthy ones, as a share.
	CentreNS float64 `json:"centre_ns"`
	Scatter  float64 `json:"scatter"`
	// Detectable is the smallest ratio at which a card that is slow in this case alone is named.
	Detectable float64 `json:"detectable"`
	// BaselineRatio is the typical card's time over the baseline's, or 0.
	BaselineRatio float64 `json:"baseline_ratio,omitempty"`

	conditions string
	bottleneck bottleneck
	work       float64
	// timings has each card's, or nil. logs has the logarithm of its time for a unit of work, or NaN.
	timings []*timing
	logs    []float64
}

// tabulate makes the columns that at least this many cards have times in.
func (g *Group) tabulate(leastCards int) (columns []*Column) {
	type cell struct {
		card int
		*timing
	}
	var order [][2]string
	cells := map[[2]string][]cell{}
	for i, card := range g.Cards {
		for j := range card.timings {
			t := &card.timings[j]
			if key := [2]string{t.id, t.conditions}; t.ns > 0 {
				if cells[key] = append(cells[key], cell{i, t}); len(cells[key]) == leastCards {
					order = append(order, key)
				}
			}
		}
	}
	for _, key := range order {
		first := cells[key][0]
		column := &Column{
			ID: first.id, conditions: first.conditions, bottleneck: first.bottleneck, work: first.work,
			timings: make([]*timing, len(g.Cards)), logs: slices.Repeat([]float64{math.NaN()}, len(g.Cards)),
		}
		for _, c := range cells[key] {
			column.timings[c.card], column.logs[c.card] = c.timing, math.Log(c.ns/c.work)
		}
		columns = append(columns, column)
	}
	return columns
}

// findSlow compares each card with its group. share is the group's fraction of the fleet. A card's excess time is split
// into its median over all cases and the rest. Healthy cards differ mostly in the median, so one slow case stands out
// far more clearly in the rest.
func (g *Group) findSlow(threshold, share float64) {
	g.Columns = g.tabulate(LeastCards)
	for _, card := range g.Cards {
		card.Ratios = make([]float64, len(g.Columns))
	}
	t := test{
		threshold: math.Log1p(threshold), alpha: falsePositives * share / float64(len(g.Cards)),
		overall: make([]float64, len(g.Cards)), overallLimit: math.Inf(1), expected: betweenCards,
	}
	excesses, noisyColumns := make([][]float64, len(g.Columns)), 0
	for k, column := range g.Columns {
		s := stats.FitPopulation(column.logs, betweenCards)
		excesses[k] = minus(column.logs, func(int) float64 { return s.Centre })
		column.CentreNS, column.Scatter = math.Exp(s.Centre)*column.work, math.Sqrt(s.Variance)
		if column.hasNoisyRounds(t.threshold) {
			noisyColumns++
		}
	}
	t.roundsAlpha = t.alpha / float64(max(1, noisyColumns))
	if len(g.Columns) >= leastCasesForOverall {
		t.alpha, t.overall = t.alpha/2, medianOfEachCard(excesses)
		s := stats.FitPopulation(t.overall, betweenCards)
		t.overallCentre, t.overallLimit = s.Centre, s.Centre+s.Margin(betweenCards, t.alpha)
		t.expected = g.spreadWithinCards(excesses, t.overall)
	}
	for k := range g.Columns {
		g.judgeColumn(k, excesses[k], t)
	}
}

// A test holds the figures that all of a group's columns are judged with. Its times are logarithms.
type test struct {
	// alpha is the chance of a false positive that each card is allowed.
	threshold, alpha float64
	// overall has each card's median excess over all cases.
	overall                     []float64
	overallCentre, overallLimit float64
	// expected is how far healthy cards differ in one case, apart from their overall speed and their rounds' noise.
	expected stats.Spread
	// roundsAlpha is the significance level for the test of a card's rounds. It is divided only among the columns whose
	// round-to-round noise reaches the threshold, since noise cannot cause a false positive in the others.
	roundsAlpha float64
}

// judgeColumn calls a card slow if two tests agree: its time is outside the scatter of the healthy cards, and its
// rounds rank above their rounds. The first test alone is fooled by skewed noise, and the second by small true
// differences between cards.
func (g *Group) judgeColumn(k int, excesses []float64, t test) {
	column := g.Columns[k]
	rests := minus(excesses, func(i int) float64 { return t.overall[i] })
	noise, others := column.roundVariance(), withoutSuspect(rests, t.threshold/2)
	prior := stats.Spread{Variance: t.expected.Variance + noise, DOF: t.expected.DOF}
	healthy := stats.FitPopulation(others, prior)
	rounds := column.pool(others, healthy)
	margin := healthy.Margin(prior, t.alpha/float64(len(g.Columns)))
	if len(rounds.all) >= leastRoundsForBound {
		// Noise cannot move a card's mean past the slowest healthy round, however far a normal distribution's tail
		// reaches.
		fromRounds := margin * margin * min(1, noise/healthy.PooledWith(prior).Variance)
		reach := rounds.slowestUsual - healthy.Centre
		margin = math.Sqrt(margin*margin - fromRounds + min(fromRounds, reach*reach))
	}
	column.Detectable = min(mostDetectable, math.Exp(max(margin, t.threshold)))
	for i, card := range g.Cards {
		if column.timings[i] == nil {
			continue
		}
		// A slightly slow card may have biased the column's centre, so the centres of the two parts are subtracted too.
		excess := excesses[i] - healthy.Centre - t.overallCentre
		card.Ratios[k], column.timings[i].judged = math.Exp(excess), true
		// A card that is a little faster than its peers must not hide a slow case behind that.
		headStart := min(max(0, t.overallCentre-t.overall[i]), t.threshold/3)
		switch {
		case excess+headStart <= t.threshold:
		case t.overall[i] > t.overallLimit, rests[i] > healthy.Centre+margin &&
			!rounds.couldGive(column.timings[i].roundsAround(rests[i]), t.roundsAlpha):
			card.markSlow(SlowCase{ID: column.ID, Ratio: card.Ratios[k], bottleneck: column.bottleneck})
		case card.Ratios[k] > mostUnexplained:
			card.find(unproven, "%s takes %.2f× its peers' time, but they differ too much to call it slow",
				column.ID, card.Ratios[k])
		}
	}
}

// withoutSuspect leaves out the slowest card if it is this far above the median, because in a small group it would
// widen the scatter that it is compared with. A group of fewer than six cards keeps them all.
func withoutSuspect(rests []float64, above float64) []float64 {
	const leastCards = 6
	others, present := slices.Clone(rests), stats.Present(rests)
	if slowest := slices.Max(present); len(present) >= leastCards && slowest > stats.Median(present)+above {
		others[slices.Index(others, slowest)] = math.NaN()
	}
	return others
}

func minus(values []float64, amount func(i int) float64) []float64 {
	differences := make([]float64, len(values))
	for i, value := range values {
		differences[i] = value - amount(i)
	}
	return differences
}

// medianOfEachCard returns each card's median over the columns. That is NaN for a card without a value, and 0 for a
// card with too few values.
func medianOfEachCard(columns [][]float64) []float64 {
	medians := make([]float64, len(columns[0]))
	row := make([]float64, len(columns))
	for i := range medians {
		for k := range columns {
			row[k] = columns[k][i]
		}
		if values := stats.Present(row); len(values) >= leastCasesForOverall {
			medians[i] = stats.Median(values)
		} else if len(values) == 0 {
			medians[i] = math.NaN()
		}
	}
	return medians
}

// spreadWithinCards is the spread of a typical case, without each card's overall speed and its rounds' noise.
func (g *Group) spreadWithinCards(excesses [][]float64, overall []float64) stats.Spread {
	// Cases differ in their noise, so the typical one is worth only so many degrees of freedom.
	const mostDOF, leastSigma = 40, 0.001
	var variances []float64
	var dof float64
	for k, column := range excesses {
		s := stats.FitPopulation(minus(column, func(i int) float64 { return overall[i] }), stats.Spread{})
		variances, dof = append(variances, s.Variance-g.Columns[k].roundVariance()), dof+s.DOF/2
	}
	return stats.Spread{Variance: max(stats.Median(variances), leastSigma*leastSigma), DOF: min(max(dof, 1), mostDOF)}
}

// markSlow records a slow case. If the case is recorded already, its first ratio stays.
func (c *Card) markSlow(in SlowCase) {
	if !c.IsSlowIn(in.ID) {
		c.Cases = append(c.Cases, in)
		slices.SortStableFunc(c.Cases, func(a, b SlowCase) int { return cmp.Compare(b.Ratio, a.Ratio) })
	}
	c.worsen(slow, in.ID)
}

// compareWithBaseline compares the group's centre with a known good card, which is one more draw from the scatter of
// healthy cards. It reports whether the group and that card had a case in common.
func (g *Group) compareWithBaseline(baseline *Card, threshold float64) (met bool) {
	known := map[[2]string]timing{}
	for _, t := range baseline.timings {
		known[[2]string{t.id, t.conditions}] = t
	}
	columns := g.tabulate(1)
	for _, column := range columns {
		good := known[[2]string{column.ID, column.conditions}]
		if good.ns == 0 {
			continue
		}
		goodLog := math.Log(good.ns / good.work)
		s := stats.FitPopulation(column.logs, betweenCards)
		for _, shown := range g.Columns {
			if shown.ID == column.ID && shown.conditions == column.conditions {
				shown.BaselineRatio = math.Exp(s.Centre - goodLog)
			}
		}
		// A baseline whose own rounds differ widely proves less.
		noise := float64(slices.Max(good.rounds))
		margin := s.Margin(betweenCards, falsePositives/float64(len(columns)))
		groupIsSlow := s.Centre-goodLog > max(margin, noise, math.Log1p(threshold))
		for i, card := range g.Cards {
			if column.timings[i] == nil {
				continue
			}
			met, column.timings[i].judged = true, true
			switch ratio := math.Exp(column.logs[i] - goodLog); {
			case ratio <= 1+threshold:
			case groupIsSlow:
				card.markSlow(SlowCase{ID: column.ID, Ratio: ratio, VsBaseline: true, bottleneck: column.bottleneck})
			case ratio > mostUnexplained && !card.IsSlowIn(column.ID):
				card.find(unproven, "%s takes %.2f× the baseline's time, but the times differ too much to call it slow",
					column.ID, ratio)
			}
		}
	}
	return met
}
