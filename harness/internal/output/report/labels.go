package report

import (
	"math"
	"slices"
	"unicode/utf8"
)

// The height of the roofline's plot in the style sheet, and the size of a label's letter, in pixels.
const plotHeight, letterWidth, letterHeight = 340.0, 6.8, 13.0

type box struct{ left, top, right, bottom float64 }

func (a box) overlaps(b box) bool {
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

func pixel(x, y percent, width float64) (float64, float64) {
	return float64(x) * width / 100, float64(y) * plotHeight / 100
}

func (l label) box(width float64) box {
	length := letterWidth * float64(utf8.RuneCountInString(l.Text))
	x, y := pixel(l.X, l.Y, width)
	left, baseline := x+float64(l.DX)-length*map[string]float64{"middle": 0.5, "end": 1}[l.Anchor], y+float64(l.DY)
	return box{left, baseline - letterHeight + 2, left + length, baseline + 4}
}

// crosses takes a line that runs from left to right.
func (l line) crosses(b box, width float64) bool {
	x1, y1 := pixel(l.X1, l.Y1, width)
	x2, y2 := pixel(l.X2, l.Y2, width)
	left, right := max(x1, b.left), min(x2, b.right)
	at := func(x float64) float64 { return y1 + (y2-y1)*(x-x1)/(x2-x1) }
	return left < right && min(at(left), at(right)) < b.bottom && max(at(left), at(right)) > b.top
}

// isClear reports whether a label is inside a plot of this width, and covers no line or label of its set,
// and is nearer to its own dot than to any other.
func (c *chart) isClear(l label, width float64) bool {
	b := l.box(width)
	distance := func(atX, atY percent) float64 {
		x, y := pixel(atX, atY, width)
		return math.Hypot(max(b.left-x, 0, x-b.right), max(b.top-y, 0, y-b.bottom))
	}
	return b.left >= 0 && b.right <= width &&
		!slices.ContainsFunc(c.Lines, func(other line) bool { return other.crosses(b, width) }) &&
		!slices.ContainsFunc(c.Labels, func(other label) bool { return other.Widths == l.Widths && other.box(width).overlaps(b) }) &&
		!slices.ContainsFunc(c.Dots, func(d dot) bool { return distance(d.X, d.Y) < distance(l.X, l.Y) })
}

// nameDots writes each name beside its dot, on a side that is clear. The plot stretches and its text does
// not, so there is a set of labels for each range of widths. A dot without such a side keeps just its
// tip, and so do all the dots of a crowded chart.
func (c *chart) nameDots(names []string) {
	const crowd = 60
	if len(c.Dots) > crowd {
		return
	}
	sides := []label{
		{DX: 8, DY: 4, Anchor: "start"}, {DY: 18, Anchor: "middle"}, {DX: -8, DY: 4, Anchor: "end"}, {DY: -10, Anchor: "middle"},
		{DX: 5, DY: 16, Anchor: "start"}, {DX: -5, DY: -8, Anchor: "end"}, {DX: -5, DY: 16, Anchor: "end"}, {DX: 5, DY: -8, Anchor: "start"},
		{DX: 5, DY: 25, Anchor: "start"}, {DX: -5, DY: -16, Anchor: "end"},
	}
	for _, set := range []struct {
		name   string
		widths []float64
	}{{"narrow", []float64{240, 330, 420}}, {svgLabels, []float64{420, svgPlotWidth, 720}}, {"wide", []float64{720, 880, 1040}}} {
		for i, d := range c.Dots {
			for _, l := range sides {
				l.X, l.Y, l.Text, l.Widths = d.X, d.Y, names[i], set.name
				if !slices.ContainsFunc(set.widths, func(width float64) bool { return !c.isClear(l, width) }) {
					c.Labels = append(c.Labels, l)
					break
				}
			}
		}
	}
}
