package fleet

import (
	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// keepBurn turns a burn's sustained rate into the time of one execution, so that it is compared like any other time.
func (c *Card) keepBurn(r *record.Result, measured *record.Case, of task) {
	b := measured.Burn
	if b.SustainedRate <= 0 {
		return
	}
	work := measured.CountedWork()
	ns := 1e9 * work / b.SustainedRate
	c.timings = append(c.timings, timing{
		task: of, id: measured.ID + ", sustained", conditions: measured.SourceSHA256 + b.Unit, work: work,
		bottleneck: bottleneckOf(measured, roofline.Limits{}), ns: ns, rounds: []float32{0},
		state: health.Of(r, measured),
	})
	raise(&c.sag, b.Sag())
	if b.MaxTemperatureC > 0 {
		raise(&c.hottest, b.MaxTemperatureC)
	}
}

func raise(worst *float64, value float64) {
	if !(*worst >= value) {
		*worst = value
	}
}

// findHotOrSagging names the cards that ran hotter in a burn, or lost more of their rate, than the others.
func (g *Group) findHotOrSagging(threshold, alpha float64) {
	// Healthy cards differ by some degrees, with their place in the chassis.
	const usualDegrees, leastDegrees = 2.5, 8
	hottest := func(c *Card) float64 { return c.hottest }
	prior := stats.Spread{Variance: usualDegrees * usualDegrees, DOF: betweenCards.DOF}
	for c, usual := range g.findHigh(hottest, prior, leastDegrees, alpha) {
		c.find(doubtful, "it runs hot: %.0f °C, where its peers reach %.0f, which points to its cooling",
			c.hottest, usual)
	}
	for c, usual := range g.findHigh(func(c *Card) float64 { return c.sag }, betweenCards, threshold, alpha) {
		c.find(slow, "its rate sags by %.0f%% under load, where its peers lose %.0f%%", 100*c.sag, 100*usual)
	}
}

// findHigh finds the cards whose figure is an outlier, and above the group's centre by more than least. It maps
// each of them to that centre.
func (g *Group) findHigh(figure func(*Card) float64, prior stats.Spread, least, alpha float64) map[*Card]float64 {
	figures := make([]float64, len(g.Cards))
	for i, c := range g.Cards {
		figures[i] = figure(c)
	}
	if len(stats.Present(figures)) < LeastCards {
		return nil
	}
	s := stats.FitPopulation(figures, prior)
	limit := s.Centre + max(least, s.Margin(prior, alpha/float64(len(figures))))
	high := map[*Card]float64{}
	for i, c := range g.Cards {
		if figures[i] > limit {
			high[c] = s.Centre
		}
	}
	return high
}
