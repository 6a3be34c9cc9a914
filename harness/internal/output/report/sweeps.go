package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// A sweep is a benchmark's cases that differ in one numeric parameter, its size.
type sweep struct{ benchmark, dataset, size, unit string }

// A series is the cases of a sweep that differ in nothing else.
type series struct {
	name   string
	points []point
}

type point struct {
	size, rate float64
	of         *record.Case
}

// Sweeps plots rate against size, with a line for each variant and each setting of the other parameters.
func (r *run) Sweeps() []*chart {
	found := findSweeps(r.Cases)
	var charts []*chart
	for _, s := range slices.SortedFunc(maps.Keys(found), sweep.compare) {
		for some := range slices.Chunk(s.lines(found[s]), colours) {
			charts = append(charts, s.plot(some))
		}
	}
	return charts
}

func (s sweep) compare(other sweep) int {
	return slices.Compare([]string{s.benchmark, s.dataset, s.size, s.unit}, []string{other.benchmark, other.dataset, other.size, other.unit})
}

// findSweeps files each timed case under every size that its benchmark's ids set, by series.
func findSweeps(cases []*record.Case) map[sweep]map[string][]point {
	sizes := sizeNames(cases)
	found := map[sweep]map[string][]point{}
	for _, c := range cases {
		benchmark, variant, dataset, overrides := record.SplitID(c.ID)
		for _, name := range sizes[benchmark] {
			size, isNumber := plottable(c.Params[name])
			if !isNumber || c.KernelNS <= 0 {
				continue
			}
			rate, unit := mainRate(c)
			s := sweep{benchmark, dataset, name, unit}
			if found[s] == nil {
				found[s] = map[string][]point{}
			}
			others := slices.DeleteFunc(slices.Clone(overrides), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
			line := strings.Join(append([]string{variant}, others...), " ")
			found[s][line] = append(found[s][line], point{size, rate, c})
		}
	}
	return found
}

// sizeNames lists the first few numeric parameters that each benchmark's ids set.
func sizeNames(cases []*record.Case) map[string][]string {
	const most = 8
	names := map[string][]string{}
	for _, c := range cases {
		benchmark, _, _, overrides := record.SplitID(c.ID)
		for _, pair := range overrides {
			name, _, _ := strings.Cut(pair, "=")
			if _, isNumber := plottable(c.Params[name]); isNumber && len(names[benchmark]) < most && !slices.Contains(names[benchmark], name) {
				names[benchmark] = append(names[benchmark], name)
			}
		}
	}
	return names
}

// plottable leaves out numbers so large that an axis's arithmetic could overflow.
func plottable(value any) (float64, bool) {
	number, ok := record.Number(value)
	return number, ok && math.Abs(number) <= math.MaxInt64
}

// mainRate returns the first of the rates that units.Rate writes.
func mainRate(c *record.Case) (rate float64, unit string) {
	switch {
	case c.KernelNS <= 0:
		return 0, ""
	case c.Flops > 0 && c.OnIntegers():
		return float64(c.Flops) / c.KernelNS, "GOP/s"
	case c.Flops > 0:
		return float64(c.Flops) / c.KernelNS, "GFLOP/s"
	case c.Bytes > 0:
		return float64(c.Bytes) / c.KernelNS, "GB/s"
	case c.Items > 0:
		return 1e3 * float64(c.Items) / c.KernelNS, "Mitems/s"
	}
	return 1e9 / c.KernelNS, "runs/s"
}

// lines keeps the series that have enough sizes. Two values of n are a sweep, but two of another
// parameter are more often a benchmark's usual cases.
func (s sweep) lines(byName map[string][]point) (lines []series) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		points := byName[name]
		slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.size, b.size) })
		points = slices.CompactFunc(points, func(a, b point) bool { return a.size == b.size })
		if len(points) > 2 || len(points) == 2 && s.size == "n" {
			lines = append(lines, series{name, points})
		}
	}
	return lines
}

func (s sweep) plot(lines []series) *chart {
	var sizes, rates []float64
	for _, line := range lines {
		for _, p := range line.points {
			sizes, rates = append(sizes, p.size), append(rates, p.rate)
		}
	}
	slices.Sort(sizes)
	plot := &chart{Title: s.benchmark + "/" + s.dataset, X: sizeAxis(s.size, sizes), Y: rateAxis(s.unit, slices.Max(rates))}
	for i, line := range lines {
		plot.Legend = append(plot.Legend, key{i + 1, line.name})
		for at, p := range line.points {
			if at > 0 {
				plot.line(line.points[at-1].size, line.points[at-1].rate, p.size, p.rate, i+1)
			}
			plot.dot(p.size, p.rate, i+1, p.of.ID+": "+cmp.Or(units.Rate(p.of), units.Time(p.of.KernelNS)))
		}
	}
	return plot
}
