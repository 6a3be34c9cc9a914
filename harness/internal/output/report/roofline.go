package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/roofline"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// arithmetic lists the kinds of operation that have a roof. Each has the colour of its place here.
var arithmetic = []roofline.Kind{roofline.FP32, roofline.FP64, roofline.Int32}

// Roofline plots each case's rate against its operations per byte, under what memory and arithmetic
// allow. It is nil unless peak measured those limits and some case counts both kinds of work.
func (r *run) Roofline() *chart {
	bandwidth := r.Limits[roofline.Global]
	cases := slices.DeleteFunc(slices.Clone(r.Cases), func(c *record.Case) bool {
		return c.Benchmark == roofline.Benchmark || c.KernelNS <= 0 || c.Flops <= 0 || c.Bytes <= 0
	})
	// A roof that no case is under would only crowd the others.
	roofs := slices.DeleteFunc(slices.Clone(arithmetic), func(kind roofline.Kind) bool {
		return r.Limits[kind] <= 0 || !slices.ContainsFunc(cases, func(c *record.Case) bool { return kindOf(c) == kind })
	})
	if bandwidth <= 0 || len(roofs) == 0 {
		return nil
	}
	var intensities, rates []float64
	for _, c := range cases {
		intensities, rates = append(intensities, float64(c.Flops)/float64(c.Bytes)), append(rates, float64(c.Flops)/c.KernelNS)
	}
	for _, kind := range roofs {
		intensities, rates = append(intensities, r.Limits[kind]/bandwidth), append(rates, r.Limits[kind])
	}
	plot := &chart{
		Title: "Roofline",
		X:     decadeAxis("operations per byte", slices.Min(intensities), slices.Max(intensities), false),
		Y:     decadeAxis("10⁹ operations per second", slices.Min(rates), slices.Max(rates), true),
	}
	plot.addRoofs(r.Limits, roofs)
	for i, c := range cases {
		tip := fmt.Sprintf("%s: %s, %.3g operations per byte", c.ID, units.Rate(c), intensities[i])
		plot.dot(intensities[i], rates[i], 1+slices.Index(arithmetic, kindOf(c)), tip)
	}
	plot.nameDots(shortNames(cases))
	return plot
}

func kindOf(c *record.Case) roofline.Kind { return cmp.Or(roofline.Kind(c.Arithmetic), roofline.FP32) }

func (c *chart) addRoofs(l roofline.Limits, kinds []roofline.Kind) {
	bandwidth, highest := l[roofline.Global], 0.0
	c.Legend = []key{{Colour: 0, Text: "memory " + roofline.Global.Format(bandwidth)}}
	for _, kind := range kinds {
		colour := 1 + slices.Index(arithmetic, kind)
		// Where two roofs lie on each other, the first shows through the gaps of the second.
		hides := slices.ContainsFunc(c.Lines, func(other line) bool { return math.Abs(float64(other.Y1-c.Y.at(l[kind]))) < 1 })
		c.line(l[kind]/bandwidth, l[kind], c.X.high, l[kind], colour)
		c.dashLast(hides)
		c.Legend = append(c.Legend, key{Colour: colour, Text: string(kind) + " " + kind.Format(l[kind]), Dashed: hides})
		highest = max(highest, l[kind])
	}
	start := max(c.X.low, c.Y.low/bandwidth)
	c.line(start, start*bandwidth, highest/bandwidth, highest, 0)
}

// shortNames names each case by its benchmark, and by as much more as tells it from the others.
func shortNames(cases []*record.Case) []string {
	count := map[string]int{}
	for _, c := range cases {
		benchmark, variant, dataset, _ := record.SplitID(c.ID)
		count[benchmark]++
		count[benchmark+"/"+variant]++
		count[benchmark+"//"+dataset]++
	}
	names := make([]string, len(cases))
	for i, c := range cases {
		benchmark, variant, dataset, overrides := record.SplitID(c.ID)
		words := []string{benchmark}
		if count[benchmark+"/"+variant] < count[benchmark] {
			words = append(words, variant)
		}
		if count[benchmark+"//"+dataset] < count[benchmark] {
			words = append(words, dataset)
		}
		names[i] = strings.Join(append(words, overrides...), " ")
	}
	return names
}
