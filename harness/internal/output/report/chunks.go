package report

import (
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/record"
)

// A chunkMap shows the rate of each chunk of memory, against the median chunk's.
type chunkMap struct {
	ID, Summary string
	Chunks      []chunk
	// Dense leaves the figures to the tips.
	Dense bool
}

type chunk struct {
	Tip, Rate string
	Shade     int
}

// shades are the bounds, in percent of the median rate, between the colours of a map.
var shades = []float64{75, 90, 97, 103}

// ChunkMaps has a map for each case that timed chunks of memory.
func (r *run) ChunkMaps() (maps []chunkMap) {
	const labelled = 96
	for _, c := range r.Cases {
		stages := slices.DeleteFunc(slices.Clone(c.Stages), func(s record.Stage) bool { return s.NS < 1 || s.Bytes <= 0 })
		if len(stages) == 0 {
			continue
		}
		rates := make([]float64, len(stages))
		for i, stage := range stages {
			rates[i] = float64(stage.Bytes) / stage.NS
		}
		median, format := record.Median(rates), roofline.Global.Format
		m := chunkMap{
			ID: c.ID, Dense: len(stages) > labelled,
			Summary: fmt.Sprintf("slowest %s, median %s, fastest %s", format(slices.Min(rates)), format(median), format(slices.Max(rates))),
		}
		for i, rate := range rates {
			shade, _ := slices.BinarySearch(shades, 100*rate/median)
			tip := fmt.Sprintf("%s: %s, %.0f%% of the median", stages[i].Name, format(rate), 100*rate/median)
			figure, _, _ := strings.Cut(format(rate), " ")
			m.Chunks = append(m.Chunks, chunk{tip, figure, shade})
		}
		maps = append(maps, m)
	}
	return maps
}

// ShadeKeys explains the colours of a map.
func (*run) ShadeKeys() []key {
	keys := []key{{0, fmt.Sprintf("under %v%% of the median", shades[0])}}
	for i, low := range shades[:len(shades)-1] {
		keys = append(keys, key{i + 1, fmt.Sprintf("%v–%v%%", low, shades[i+1])})
	}
	return append(keys, key{len(shades), fmt.Sprintf("over %v%%", shades[len(shades)-1])})
}
