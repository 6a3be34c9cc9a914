package report

import (
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// A tile shows one of the device's limits.
type tile struct{ Name, Figure, Unit string }

// Tiles lists the limits that peak measured.
func (r *run) Tiles() (tiles []tile) {
	for _, kind := range roofline.Kinds {
		if rate := r.Limits[kind]; rate > 0 {
			figure, unit, _ := strings.Cut(kind.Format(rate), " ")
			tiles = append(tiles, tile{string(kind), figure, unit})
		}
	}
	return tiles
}

// A caseTable has a row for each case.
type caseTable struct {
	Rows                  []caseRow
	HasShares, HasCompile bool
	// Reach is how far from the median, in percent, the strips of rounds extend. It is 0 without strips.
	Reach float64
}

type caseRow struct {
	*record.Case
	Rate, RateUnit, SpreadText string
	// Severity, RateKey and SpreadKey sort their columns.
	Severity           int
	RateKey, SpreadKey float64
	Share              roofline.Share
	ShareWidth         percent
	Strip              []percent
}

// CaseTable draws all the strips to one scale, so that a noisy case stands out. The cases of peak
// come last, since the tiles have their figures.
func (r *run) CaseTable() (table caseTable) {
	const leastReach, mostReach = 1, 50
	for _, c := range r.Cases {
		for _, offset := range roundOffsets(c) {
			table.Reach = max(table.Reach, roundUp(min(max(math.Abs(offset), leastReach), mostReach)))
		}
	}
	table.HasCompile = r.HasCompileTimes()
	var peaks []caseRow
	strip := axis{low: -table.Reach, high: table.Reach}
	for _, c := range r.Cases {
		row := caseRow{Case: c, Rate: units.Rate(c), SpreadText: units.Spread(c)}
		row.RateKey, row.RateUnit = mainRate(c)
		row.Severity = 1 + slices.Index([]bool{c.Status.Failed(), c.Warned(), c.Status == record.Skipped, true}, true)
		row.SpreadKey, _ = c.Spread()
		if share, known := r.Limits.Share(c); known {
			row.Share, row.ShareWidth, table.HasShares = share, axis{high: 1}.at(share.Fraction), true
		}
		for _, offset := range roundOffsets(c) {
			row.Strip = append(row.Strip, strip.at(offset))
		}
		if c.Benchmark == roofline.Benchmark {
			peaks = append(peaks, row)
		} else {
			table.Rows = append(table.Rows, row)
		}
	}
	table.Rows = append(table.Rows, peaks...)
	return table
}

// roundOffsets returns each round's distance from the case's time, in percent, if there are several.
func roundOffsets(c *record.Case) []float64 {
	offsets := c.RoundMedians()
	if len(offsets) < 2 {
		return nil
	}
	for i := range offsets {
		offsets[i] = 100 * (offsets[i]/c.KernelNS - 1)
	}
	return offsets
}
