package doc

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strings"
)

// The measures of a chart in a file, in pixels. A Large chart has the same height on a page.
const plotWidth, plotHeight = 560.0, 340.0

// The tones of a chart's frame.
const ink, rule Tone = "", "rule"

var fileColours = map[Tone]string{
	ink: "#1a1f27", rule: "#e2e5ea", Neutral: "#5f6875", Good: "#14763c", Doubtful: "#946000", Bad: "#c22a2a",
	"c1": "#2a6fdb", "c2": "#e0791a", "c3": "#169b83", "c4": "#9b59d0", "c5": "#d6477e", "c6": "#7d8a1e",
}

// A canvas takes the shapes of a chart, at places from 0 to 1 that count from the top left.
//
// On a page, places are percentages and tones are classes, so that a chart fills any width while its text keeps
// its size. A file has pixels and plain colours, since drawing programs and LaTeX's converters read styles badly.
type canvas struct {
	strings.Builder
	page bool
	// height is that of the present plot in a file.
	height float64
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

func (c *canvas) length(share, pixels float64) string {
	if c.page {
		return fmt.Sprintf("%.4g%%", float64(int(1e4*share))/100)
	}
	return fmt.Sprintf("%.1f", share*pixels)
}

func (c *canvas) x(share float64) string { return c.length(share, plotWidth) }
func (c *canvas) y(share float64) string { return c.length(share, c.height) }

// paint returns the attribute that colours a shape's fill or stroke.
func (c *canvas) paint(property string, tone Tone, class string) string {
	if c.page {
		return fmt.Sprintf(`class="%s"`, Join(" ", string(tone), class))
	}
	return fmt.Sprintf(`%s="%s"`, property, fileColours[tone])
}

func escape(text string) string { return html.EscapeString(OneLine(text)) }

// end closes an element, with the text that shows when the reader points at it.
func (c *canvas) end(element, tip string) {
	if tip == "" {
		c.printf("/>")
	} else {
		c.printf("><title>%s</title></%s>", escape(tip), element)
	}
}

// A label is text at an offset, in pixels, from a place. Its anchor is SVG's text-anchor.
type label struct {
	x, y, dx, dy        float64
	anchor, text, class string
}

func (c *canvas) text(l label) {
	if l.text != "" {
		c.printf(`<text x="%s" y="%s" dx="%g" dy="%g" text-anchor="%s" %s>%s</text>`,
			c.x(l.x), c.y(l.y), l.dx, l.dy, l.anchor, c.paint("fill", ink, l.class), escape(l.text))
	}
}

func (c *canvas) rule(x1, y1, x2, y2 float64) {
	c.printf(`<line x1="%s" y1="%s" x2="%s" y2="%s" %s/>`, c.x(x1), c.y(y1), c.x(x2), c.y(y2), c.paint("stroke", rule, ""))
}

// pathBox is the side of the box that a page stretches over the plot, since a path takes no percentages.
const pathBox = 2000

func (c *canvas) step(command string, x, y float64) string {
	if c.page {
		return fmt.Sprintf("%s%.0f %.0f", command, x*pathBox, y*pathBox)
	}
	return command + c.x(x) + " " + c.y(y)
}

// path draws one SVG path with a tooltip. Specks also get a tooltip for each point, which the page's script shows.
func (c *canvas) path(s Series, steps, tip string, pointTips ...string) {
	if c.page {
		c.printf(`<svg viewBox="0 0 %d %[1]d" preserveAspectRatio="none">`, pathBox)
		defer c.printf("</svg>")
	}
	thickness := 2
	if s.Shape == Ranges {
		thickness = 1
	}
	c.printf(`<path d="%s" fill="none" stroke-width="%d" %s`, steps, thickness, c.paint("stroke", s.Tone, string(s.Shape)))
	if c.page && pointTips != nil {
		c.printf(` data-tips="%s"`, strings.Join(Each(pointTips, escape), "\n"))
	}
	if s.Dashed {
		c.printf(` stroke-dasharray="6 6"`)
	} else {
		c.printf(` stroke-linecap="round"`)
	}
	c.end("path", tip)
}

func (c *canvas) cross(x, y float64, tone Tone, tip string) {
	c.printf(`<text x="%s" y="%s" dy="6" text-anchor="middle" font-size="20" %s>×<title>%s</title></text>`,
		c.x(x), c.y(y), c.paint("fill", tone, "cross"), escape(tip))
}

// arrowTo returns the arrow that stands for a point outside the chart, or "" for a point inside it.
func (c *Chart) arrowTo(p Point) string {
	return cmp.Or([]string{"▼", "", "▲"}[1+c.Y.Beyond(p.Y)], []string{"◂", "", "▸"}[1+c.X.Beyond(p.X)])
}

func (c *canvas) arrow(x, y float64, arrow string, tone Tone, tip string) {
	c.printf(`<text x="%s" y="%s" dy="4" text-anchor="middle" %s>%s<title>%s</title></text>`,
		c.x(x), c.y(y), c.paint("fill", tone, "arrow"), arrow, escape(Join(", ", tip, "off the scale")))
}

func (c *canvas) rect(left, top, right, bottom float64, s Series, tip string) {
	c.printf(`<rect x="%s" y="%s" width="%s" height="%s" %s`,
		c.x(left), c.y(top), c.x(right-left), c.y(bottom-top), c.paint("fill", s.Tone, string(s.Shape)))
	c.end("rect", tip)
}

func (c *Chart) place(p Point) (x, y float64) { return c.X.At(p.X), 1 - c.Y.At(p.Y) }

// plot draws the axes, the series and their labels.
func (c *canvas) plot(chart *Chart) {
	for _, t := range chart.X.Ticks {
		x := chart.X.At(t.Value)
		c.rule(x, 0, x, 1)
		c.text(label{x: x, y: 1, dy: 16, anchor: cmp.Or(t.Anchor, "middle"), text: t.Label})
	}
	for _, t := range chart.Y.Ticks {
		y := 1 - chart.Y.At(t.Value)
		if chart.Size != Rows {
			c.rule(0, y, 1, y)
		}
		c.text(label{y: y, dx: -8, dy: 4, anchor: "end", text: t.Label})
		c.text(label{x: 1, y: y, dx: 8, dy: 4, anchor: "start", text: t.Note})
	}
	c.text(label{x: 0.5, y: 1, dy: 35, anchor: "middle", text: chart.X.Title})
	c.text(label{dx: -36, dy: -14, anchor: "start", text: chart.Y.Title})
	crosses := map[float64]float64{}
	for _, s := range chart.Series {
		c.series(chart, s, crosses)
	}
	for _, set := range labelSets {
		if c.page || set.widths[1] == plotWidth {
			for _, l := range chart.labels(set.widths) {
				l.class = "label " + set.class
				c.text(l)
			}
		}
	}
}

// series draws one series. crosses counts how many crosses are already stacked at each X.
func (c *canvas) series(chart *Chart, s Series, crosses map[float64]float64) {
	const spanThickness = 0.7
	var steps strings.Builder
	var tips []string
	for i, p := range s.Points {
		switch x, y := chart.place(p); {
		case (s.Shape == Dots || s.Shape == Specks) && chart.arrowTo(p) != "":
			c.arrow(x, y, chart.arrowTo(p), s.Tone, p.Tip)
		case s.Shape == Line && i > 0 && !p.AfterGap, s.Shape == Ranges && i%2 == 1:
			steps.WriteString(c.step("L", x, y))
		case s.Shape == Specks:
			tips = append(tips, p.Tip)
			fallthrough
		case s.Shape == Line || s.Shape == Ranges:
			steps.WriteString(c.step("M", x, y) + "h0")
		case s.Shape == Uprights && p.Tip == "":
			steps.WriteString(c.step("M", x, 0) + c.step("L", x, 1))
		case s.Shape == Uprights:
			c.path(s, c.step("M", x, 0)+c.step("L", x, 1), p.Tip)
		case s.Shape == Dots:
			c.printf(`<circle cx="%s" cy="%s" r="4" %s`, c.x(x), c.y(y), c.paint("fill", s.Tone, ""))
			c.end("circle", p.Tip)
		case s.Shape == Bars:
			c.rect(x, y, chart.X.At(p.X+p.Width), 1, s, p.Tip)
		case s.Shape == Spans:
			half := spanThickness / 2 / math.Abs(chart.Y.High-chart.Y.Low)
			c.rect(x, y-half, chart.X.At(p.X+p.Width), y+half, s, p.Tip)
		case s.Shape == Crosses:
			c.cross(x, max(0, 0.96-0.07*crosses[p.X]), s.Tone, p.Tip)
			crosses[p.X]++
		}
	}
	if steps.Len() > 0 {
		c.path(s, steps.String(), "", tips...)
	}
}

func (c *Chart) onPage() string {
	page := canvas{page: true}
	if c.Title == "" {
		page.printf(`<svg class="%s" aria-hidden="true">`, c.Size)
	} else {
		page.printf(`<svg role="img" aria-label="%s">`, escape(Join(": ", c.Title, Join(" against ", c.Y.Title, c.X.Title))))
	}
	page.plot(c)
	return page.String() + "</svg>"
}
