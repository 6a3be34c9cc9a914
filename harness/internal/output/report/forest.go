package report

import "clsuite/harness/internal/analysis/compare"

// A forest draws a comparison's ratios and intervals on one logarithmic axis, with 1 in the middle.
type forest struct {
	Rows []forestRow
	// Reach is the ratio at the right end.
	Reach float64
	// BandAt and BandWidth mark the ratios within the threshold.
	BandAt, BandWidth percent
}

type forestRow struct {
	*compare.Row
	At, From, To percent
}

// Forest draws the run's comparison with the baseline.
func (r *run) Forest() (f forest) {
	const mostReach = 1000
	c := r.Comparison
	widest := 1.01 + 2*c.Threshold
	for _, row := range c.Rows {
		for _, ratio := range []float64{row.Ratio, row.Low, row.High} {
			if ratio > 0 {
				widest = max(widest, ratio, 1/ratio)
			}
		}
	}
	if f.Reach = roundUp(min(widest, mostReach)); widest < 2 {
		f.Reach = 1 + roundUp(widest-1)
	}
	ratios := axis{low: 1 / f.Reach, high: f.Reach, logarithmic: true}
	f.BandAt = ratios.at(1 / (1 + c.Threshold))
	f.BandWidth = ratios.at(1+c.Threshold) - f.BandAt
	for _, row := range c.Rows {
		f.Rows = append(f.Rows, forestRow{row, ratios.at(row.Ratio), ratios.at(row.Low), ratios.at(row.High)})
	}
	return f
}
