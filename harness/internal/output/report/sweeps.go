package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/analysis/history"
	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/record"
)

// A sweep is a benchmark's cases that differ in one numeric parameter, its size.
type sweep struct{ benchmark, dataset, size string }

// A series is the cases of a sweep that differ in nothing else.
type series struct {
	name, unit string
	points     []point
}

// A point's rate is 0 if its case failed.
type point struct {
	size, rate float64
	of         *record.Case
}

// forSweeps returns the runs whose sweeps are drawn together. Of a history, those are left out whose
// cases their device has all run again since.
func (r *Report) forSweeps(h *history.History) []*run {
	if h == nil {
		return r.runs
	}
	byName, drawn := map[string]*run{}, map[*run]bool{}
	for _, candidate := range r.runs {
		byName[candidate.Name] = candidate
	}
	for _, d := range h.Devices {
		since := map[string]bool{}
		for _, night := range slices.Backward(d.Nights) {
			for _, c := range byName[night.File].Cases {
				if !since[c.ID] {
					since[c.ID], drawn[byName[night.File]] = true, true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(r.runs), func(candidate *run) bool { return !drawn[candidate] })
}

// sweeps plots rate against size, with a line for each run, each variant and each setting of the other parameters.
func sweeps(runs []*run) (charts []*chart) {
	found := findSweeps(runs)
	for _, s := range slices.SortedFunc(maps.Keys(found), sweep.compare) {
		byUnit := map[string][]series{}
		for _, line := range s.lines(found[s]) {
			byUnit[line.unit] = append(byUnit[line.unit], line)
		}
		for _, unit := range slices.Sorted(maps.Keys(byUnit)) {
			// Each colour serves a solid line and a dashed one.
			for some := range slices.Chunk(byUnit[unit], 2*colours) {
				charts = append(charts, s.plot(some))
			}
		}
	}
	return charts
}

func (s sweep) compare(other sweep) int {
	return slices.Compare([]string{s.benchmark, s.dataset, s.size}, []string{other.benchmark, other.dataset, other.size})
}

// findSweeps files each case that was timed or failed under every size that its benchmark's ids set, by series.
func findSweeps(runs []*run) map[sweep]map[string][]point {
	found, ofDevice := map[sweep]map[string][]point{}, map[string]int{}
	for _, r := range runs {
		ofDevice[r.DeviceName()]++
	}
	for _, r := range runs {
		var prefix string
		if len(runs) > 1 {
			prefix = map[bool]string{false: r.Name, true: r.DeviceName()}[ofDevice[r.DeviceName()] == 1] + ": "
		}
		sizes := sizeNames(r.Cases)
		for _, c := range r.Cases {
			benchmark, variant, dataset, overrides := record.SplitID(c.ID)
			for _, name := range sizes[benchmark] {
				size, isNumber := plottable(c.Params[name])
				rate, _ := mainRate(c)
				if !isNumber || !(rate > 1e-18 && rate < 1e18) && !c.Status.Failed() {
					continue
				}
				s := sweep{benchmark, dataset, name}
				if found[s] == nil {
					found[s] = map[string][]point{}
				}
				others := slices.DeleteFunc(slices.Clone(overrides), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
				line := prefix + strings.Join(append([]string{variant}, others...), " ")
				found[s][line] = append(found[s][line], point{size, rate, c})
			}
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
// parameter are more often a benchmark's usual cases. A series that failed throughout takes another's unit.
func (s sweep) lines(byName map[string][]point) (lines []series) {
	var anyUnit string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		line := series{name: name, points: byName[name]}
		slices.SortFunc(line.points, func(a, b point) int { return cmp.Compare(a.size, b.size) })
		line.points = slices.CompactFunc(line.points, func(a, b point) bool { return a.size == b.size })
		if len(line.points) > 2 || len(line.points) == 2 && s.size == "n" {
			_, line.unit = mainRate(slices.MaxFunc(line.points, func(a, b point) int { return cmp.Compare(a.rate, b.rate) }).of)
			lines, anyUnit = append(lines, line), cmp.Or(anyUnit, line.unit)
		}
	}
	for i := range lines {
		lines[i].unit = cmp.Or(lines[i].unit, anyUnit)
	}
	return slices.DeleteFunc(lines, func(line series) bool { return line.unit == "" })
}

func (s sweep) plot(lines []series) *chart {
	var sizes, rates []float64
	for _, line := range lines {
		for _, p := range line.points {
			if sizes = append(sizes, p.size); p.rate > 0 {
				rates = append(rates, p.rate)
			}
		}
	}
	if slices.Sort(sizes); len(rates) == 0 {
		rates = []float64{1}
	}
	plot := &chart{Title: s.benchmark + "/" + s.dataset, X: sizeAxis(s.size, sizes), Y: logAxis(lines[0].unit, slices.Min(rates), slices.Max(rates))}
	failures := map[float64]int{}
	for i, line := range lines {
		colour, dashed := 1+i%colours, i >= colours
		plot.Legend = append(plot.Legend, key{colour, line.name, dashed})
		for at, p := range line.points {
			if p.rate == 0 {
				// Those of one size are stacked from the bottom.
				const apart = 7
				y := percent(max(0, 96-apart*failures[p.size]))
				plot.Crosses = append(plot.Crosses, dot{plot.X.at(p.size), y, colour, p.of.ID + ": " + string(p.of.Status)})
				failures[p.size]++
				continue
			}
			if before := line.points[max(0, at-1)]; at > 0 && before.rate > 0 {
				plot.line(before.size, before.rate, p.size, p.rate, colour)
				plot.dashLast(dashed)
			}
			plot.dot(p.size, p.rate, colour, p.of.ID+": "+cmp.Or(units.Rate(p.of), units.Time(p.of.KernelNS)))
		}
	}
	return plot
}
