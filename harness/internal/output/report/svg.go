package report

import (
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"
	"unicode/utf8"
)

// A chart for a paper has a fixed size, and no style sheet, which drawing programs and LaTeX's converters read badly.
const (
	svgPlotWidth, svgLabels    = 560.0, "middling"
	svgLeft, svgRight, svgLine = 56.0, 24.0, 18.0
	svgInk, svgRule, svgFault  = "#1a1f27", "#e2e5ea", "#c22a2a"
)

func svgColour(colour int) string {
	return [colours + 1]string{"#5f6875", "#2a6fdb", "#e0791a", "#169b83", "#9b59d0", "#d6477e", "#7d8a1e"}[colour]
}

// writeSVG writes all of a report's charts, one below the other.
func writeSVG(w io.Writer, report *Report) error {
	runs := report.forSweeps(report.history())
	charts := sweeps(runs)
	for _, r := range runs {
		if plot := r.Roofline(); plot != nil {
			plot.Title += " of " + r.DeviceName()
			charts = append(charts, plot)
		}
		for _, burn := range r.Burns() {
			charts = append(charts, burn.Charts...)
		}
	}
	if len(charts) == 0 {
		return errors.New("there is no chart to write as SVG: that takes a sweep with --param, a run that includes peak, or a burn")
	}
	_, err := io.WriteString(w, asSVG(charts...))
	return err
}

func svgLink(c *chart) template.URL {
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(asSVG(c))))
}

type drawing struct {
	strings.Builder
	// top is where the next part begins.
	top float64
}

func asSVG(charts ...*chart) string {
	var d drawing
	for _, c := range charts {
		d.chart(c)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="sans-serif" font-size="12">
<rect width="%.0[1]f" height="%.0[2]f" fill="#fff"/>
%[3]s</svg>
`, svgLeft+svgPlotWidth+svgRight, d.top, d.String())
}

func (d *drawing) text(x, y float64, anchor, text string) {
	fmt.Fprintf(d, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">`, x, y, cmp.Or(anchor, "start"), svgInk)
	// A strings.Builder takes all that is written.
	_ = xml.EscapeText(d, []byte(oneLine(text)))
	d.WriteString("</text>\n")
}

func (d *drawing) line(x1, y1, x2, y2, width float64, colour string, dashed bool) {
	fmt.Fprintf(d, `<line x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" stroke-width="%g" stroke="%s"%s/>`+"\n",
		x1, y1, x2, y2, width, colour, map[bool]string{true: ` stroke-dasharray="5 5"`}[dashed])
}

func (d *drawing) cross(x, y float64, colour string) {
	d.line(x-4, y-4, x+4, y+4, 2, colour, false)
	d.line(x-4, y+4, x+4, y-4, 2, colour, false)
}

func (d *drawing) legend(c *chart) {
	const sample = 26
	x := svgLeft
	entry := func(text string, draw func(x, y float64)) {
		length := sample + letterWidth*float64(utf8.RuneCountInString(text)) + 14
		if x > svgLeft && x+length > svgLeft+svgPlotWidth {
			x, d.top = svgLeft, d.top+svgLine
		}
		draw(x, d.top-4)
		d.text(x+sample, d.top, "", text)
		x += length
	}
	for _, k := range c.Legend {
		entry(k.Text, func(x, y float64) { d.line(x, y, x+sample-6, y, 2, svgColour(k.Colour), k.Dashed) })
	}
	if len(c.Crosses) > 0 {
		entry("failed", func(x, y float64) { d.cross(x+sample/2, y, svgInk) })
	}
}

func (d *drawing) chart(c *chart) {
	d.text(svgLeft, d.top+svgLine, "", c.Title)
	d.top += 2 * svgLine
	d.legend(c)
	top := d.top + 2*svgLine
	bottom := top + plotHeight
	at := func(x, y percent) (float64, float64) {
		right, down := pixel(x, y, svgPlotWidth)
		return svgLeft + right, top + down
	}
	for _, t := range c.X.Ticks {
		x, _ := at(t.At, 0)
		d.line(x, top, x, bottom, 1, svgRule, false)
		d.text(x, bottom+svgLine, "middle", t.Label)
	}
	for _, t := range c.Y.Ticks {
		_, y := at(0, t.At)
		d.line(svgLeft, y, svgLeft+svgPlotWidth, y, 1, svgRule, false)
		d.text(svgLeft-8, y+4, "end", t.Label)
	}
	d.text(svgLeft+svgPlotWidth/2, bottom+2*svgLine, "middle", c.X.Title)
	d.text(svgLeft-36, top-14, "", c.Y.Title)
	for _, l := range c.Lines {
		x1, y1 := at(l.X1, l.Y1)
		x2, y2 := at(l.X2, l.Y2)
		d.line(x1, y1, x2, y2, 2, svgColour(l.Colour), l.Dashed)
	}
	for _, m := range c.Marks {
		x, _ := at(m.X, 0)
		d.line(x, top, x, bottom, 2, svgFault, false)
	}
	for _, p := range c.Dots {
		x, y := at(p.X, p.Y)
		fmt.Fprintf(d, `<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s"/>`+"\n", x, y, svgColour(p.Colour))
	}
	for _, p := range c.Crosses {
		x, y := at(p.X, p.Y)
		d.cross(x, y, svgColour(p.Colour))
	}
	for _, l := range c.Labels {
		if x, y := at(l.X, l.Y); l.Widths == svgLabels {
			d.text(x+float64(l.DX), y+float64(l.DY), l.Anchor, l.Text)
		}
	}
	d.top = bottom + 3*svgLine
}
