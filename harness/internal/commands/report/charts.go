package report

import (
	"errors"
	"io"
	"slices"

	"clsuite/harness/internal/commands/burn"
	"clsuite/harness/internal/commands/run"
	"clsuite/harness/internal/doc"
)

// chartKinds are the values of --chart, in the order in which a file has the charts.
var chartKinds = []string{"sweep", "speed-up", "roofline", "burn", "breakdown"}

// chartsOf returns the runs' charts of one kind. For "" it returns those of all kinds, but the breakdown, which
// nearly every run has, only if there is no other.
func chartsOf(runs []*run.Run, kind string) (charts []*doc.Chart) {
	switch kind {
	case "":
		for _, kind := range chartKinds {
			if kind != "breakdown" || len(charts) == 0 {
				charts = append(charts, chartsOf(runs, kind)...)
			}
		}
		return charts
	case "sweep":
		return sweeps(runs)
	}
	for _, r := range runs {
		switch kind {
		case "speed-up":
			charts = append(charts, r.SpeedupChart())
		case "roofline":
			charts = append(charts, rooflines(r)...)
		case "breakdown":
			charts = append(charts, r.BreakdownChart())
		case "burn":
			for _, c := range r.Cases {
				charts = append(charts, burn.Charts(r.Result, c)...)
			}
		}
	}
	return slices.DeleteFunc(charts, func(c *doc.Chart) bool { return c == nil })
}

func writeSVG(w io.Writer, d *doc.Document) error {
	if len(d.Charts) == 0 {
		return errors.New("there is no chart to write as SVG: a sweep needs --param, a speed-up several variants, " +
			"a roofline a run that includes peak, and a breakdown a timed case")
	}
	return doc.WriteSVG(w, d)
}
