package fleet

import (
	"clsuite/harness/internal/analysis/health"
	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// keepBurn takes a burn's sustained rate as one more time, that of an execution.
func (c *Card) keepBurn(r *record.Result, measured *record.Case) {
	b := measured.Burn
	if b.SustainedRate <= 0 {
		return
	}
	work := workOf(measured)
	ns := 1e9 * work / b.SustainedRate
	c.timings = append(c.timings, timing{
		id: measured.ID + ", sustained", conditions: measured.SourceSHA256 + b.Unit, bottleneck: bottleneckOf(measured, roofline.Limits{}),
		work: work, ns: [...]float64{ns, ns, ns}, state: health.Of(r, measured),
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

// findStrained names the cards that ran hotter in a burn, or lost more of their rate, than the others.
func (g *Group) findStrained(threshold, alpha float64) {
	// Healthy cards differ by some degrees, with their place in the chassis.
	const usualDegrees, leastDegrees = 2.5, 8
	g.findHigh(func(c *Card) float64 { return c.hottest }, spread{usualDegrees * usualDegrees, betweenCards().dof}, leastDegrees, alpha,
		func(c *Card, usual float64) {
			c.find(Unsure, "it runs hot: %.0f °C, where its peers reach %.0f, which points to its cooling", c.hottest, usual)
		})
	g.findHigh(func(c *Card) float64 { return c.sag }, betweenCards(), threshold, alpha, func(c *Card, usual float64) {
		c.find(Slow, "its rate sags by %.0f%% under load, where its peers lose %.0f%%", 100*c.sag, 100*usual)
	})
}

// findHigh reports each card whose figure is both this much above the centre and outside the scatter.
func (g *Group) findHigh(figure func(*Card) float64, expected spread, least, alpha float64, report func(c *Card, usual float64)) {
	figures := make([]float64, len(g.Cards))
	for i, c := range g.Cards {
		figures[i] = figure(c)
	}
	if len(present(figures)) < LeastCards {
		return
	}
	s := scatterOf(figures, expected)
	limit := s.centre + max(least, s.margin(expected, alpha/float64(len(figures))))
	for i, c := range g.Cards {
		if figures[i] > limit {
			report(c, s.centre)
		}
	}
}
