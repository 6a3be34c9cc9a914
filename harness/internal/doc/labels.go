package doc

import (
	"math"
	"slices"
	"unicode/utf8"
)

// A plot stretches and its text does not, so there is a set of labels for each range of widths. The style sheet
// shows one of them.
var labelSets = []struct {
	class  string
	widths []float64
}{
	{"narrow", []float64{240, 330, 420}}, {"middling", []float64{420, plotWidth, 720}},
	{"wide", []float64{720, 880, 1040}},
}

// sides are the places around a dot at which its label is tried.
var sides = []label{
	{dx: 8, dy: 4, anchor: "start"}, {dy: 18, anchor: "middle"}, {dx: -8, dy: 4, anchor: "end"},
	{dy: -10, anchor: "middle"}, {dx: 5, dy: 16, anchor: "start"}, {dx: -5, dy: -8, anchor: "end"},
	{dx: -5, dy: 16, anchor: "end"}, {dx: 5, dy: -8, anchor: "start"}, {dx: 5, dy: 25, anchor: "start"},
	{dx: -5, dy: -16, anchor: "end"},
}

func textWidth(text string) float64 { return 6.8 * float64(utf8.RuneCountInString(text)) }

// A box is a rectangle, in pixels.
type box struct{ left, top, right, bottom float64 }

func (l label) box(width float64) box {
	length := textWidth(l.text)
	left := l.x*width + l.dx - length*map[string]float64{"middle": 0.5, "end": 1}[l.anchor]
	baseline := l.y*plotHeight + l.dy
	return box{left, baseline - 11, left + length, baseline + 4}
}

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

func (b box) distance(x, y float64) float64 {
	return math.Hypot(max(b.left-x, 0, x-b.right), max(b.top-y, 0, y-b.bottom))
}

// isCrossed reports whether a line, given from left to right, crosses the box.
func (b box) isCrossed(x1, y1, x2, y2 float64) bool {
	left, right := max(x1, b.left), min(x2, b.right)
	at := func(x float64) float64 { return y1 + (y2-y1)*(x-x1)/(x2-x1) }
	return left < right && min(at(left), at(right)) < b.bottom && max(at(left), at(right)) > b.top
}

// isClear reports whether a label is inside a plot of this width, covers no other label, and is nearer to its
// own dot than to any other.
func (c *Chart) isClear(l label, others []label, width float64, mayCoverLines bool) bool {
	b := l.box(width)
	for _, s := range c.Series {
		var lastX, lastY float64
		for i, p := range s.Points {
			x, y := c.place(p)
			x, y = x*width, y*plotHeight
			if s.Shape == Line && !mayCoverLines && i > 0 && b.isCrossed(lastX, lastY, x, y) ||
				s.Shape == Dots && b.distance(x, y) < b.distance(l.x*width, l.y*plotHeight) {
				return false
			}
			lastX, lastY = x, y
		}
	}
	return b.left >= 0 && b.right <= width &&
		!slices.ContainsFunc(others, func(o label) bool { return o.box(width).overlaps(b) })
}

// labels places each dot's label on a side that is free at all these widths, and over a line only if it must. A dot
// without a free side has only its tooltip, and so do all the dots of a crowded chart.
func (c *Chart) labels(widths []float64) (labels []label) {
	const crowd = 60
	var named []Point
	for _, s := range c.Series {
		named = append(named, Where(s.Points, func(p Point) bool { return p.Label != "" })...)
	}
	if len(named) > crowd {
		return nil
	}
	for _, mayCoverLines := range []bool{false, true} {
		named = slices.DeleteFunc(named, func(p Point) bool {
			for _, l := range sides {
				l.text = p.Label
				l.x, l.y = c.place(p)
				if !slices.ContainsFunc(widths, func(width float64) bool { return !c.isClear(l, labels, width, mayCoverLines) }) {
					labels = append(labels, l)
					return true
				}
			}
			return false
		})
	}
	return labels
}
