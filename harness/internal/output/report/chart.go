package report

import (
	"slices"
	"unicode/utf8"
)

// colours is the number of series that the style sheet can tell apart.
const colours = 6

// A chart is lines and dots on two axes.
type chart struct {
	Title  string
	X, Y   axis
	Lines  []line
	Dots   []dot
	Labels []label
	Marks  []mark
	Legend []key
}

// A line or a dot of Colour 0 is grey.
type line struct {
	X1, Y1, X2, Y2 percent
	Colour         int
}

type dot struct {
	X, Y   percent
	Colour int
	Tip    string
}

// A label is text at an offset, in pixels, from a place. Anchor is SVG's text-anchor.
type label struct {
	X, Y         percent
	DX, DY       int
	Anchor, Text string
}

// A mark is an upright line at the time of a fault.
type mark struct {
	X   percent
	Tip string
}

type key struct {
	Colour int
	Text   string
}

func (c *chart) line(x1, y1, x2, y2 float64, colour int) {
	c.Lines = append(c.Lines, line{c.X.at(x1), c.Y.at(y1), c.X.at(x2), c.Y.at(y2), colour})
}

func (c *chart) dot(x, y float64, colour int, tip string) {
	c.Dots = append(c.Dots, dot{c.X.at(x), c.Y.at(y), colour, tip})
}

// The least size of the roofline's plot in the style sheet, and the size of a label's letter, in pixels.
const plotWidth, plotHeight, letterWidth, letterHeight = 620.0, 340.0, 6.6, 13.0

type box struct{ left, top, right, bottom float64 }

func (a box) overlaps(b box) bool {
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

func (l label) box() box {
	width := letterWidth * float64(utf8.RuneCountInString(l.Text))
	left := float64(l.X)*plotWidth/100 + float64(l.DX) - width*map[string]float64{"middle": 0.5, "end": 1}[l.Anchor]
	baseline := float64(l.Y)*plotHeight/100 + float64(l.DY)
	return box{left, baseline - letterHeight + 3, left + width, baseline + 3}
}

// nameDots writes each name beside its dot, on a side where it covers no dot, name or level line.
// A dot without such a side keeps just its tip, and so do all the dots of a crowded chart.
func (c *chart) nameDots(names []string) {
	const crowd, radius = 60, 4
	if len(c.Dots) > crowd {
		return
	}
	var taken []box
	for _, l := range c.Lines {
		if y := float64(l.Y1) * plotHeight / 100; l.Y1 == l.Y2 {
			taken = append(taken, box{float64(l.X1) * plotWidth / 100, y, float64(l.X2) * plotWidth / 100, y})
		}
	}
	for _, d := range c.Dots {
		x, y := float64(d.X)*plotWidth/100, float64(d.Y)*plotHeight/100
		taken = append(taken, box{x - radius, y - radius, x + radius, y + radius})
	}
	sides := []label{
		{DX: 8, DY: 4, Anchor: "start"}, {DY: 18, Anchor: "middle"}, {DX: -8, DY: 4, Anchor: "end"}, {DY: -10, Anchor: "middle"},
		{DX: 5, DY: 16, Anchor: "start"}, {DX: -5, DY: -8, Anchor: "end"},
	}
	for i, d := range c.Dots {
		for _, l := range sides {
			l.X, l.Y, l.Text = d.X, d.Y, names[i]
			if b := l.box(); b.left >= 0 && b.right <= plotWidth && !slices.ContainsFunc(taken, b.overlaps) {
				c.Labels, taken = append(c.Labels, l), append(taken, b)
				break
			}
		}
	}
}
