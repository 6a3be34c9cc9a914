package report

import (
	"regexp"
	"strings"
)

// colours is the number of series that the style sheet can tell apart.
const colours = 6

// A chart is lines and dots on two axes.
type chart struct {
	Title string
	X, Y  axis
	Lines []line
	Dots  []dot
	// Crosses mark the sizes that failed.
	Crosses []dot
	Labels  []label
	Marks   []mark
	Legend  []key
}

// A line or a dot of Colour 0 is grey.
type line struct {
	X1, Y1, X2, Y2 percent
	Colour         int
	Dashed         bool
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
	// Widths names those of the plot for which the label is placed.
	Widths string
}

// A mark is an upright line at the time of a fault.
type mark struct {
	X   percent
	Tip string
}

type key struct {
	Colour int
	Text   string
	Dashed bool
}

func (c *chart) line(x1, y1, x2, y2 float64, colour int) {
	c.Lines = append(c.Lines, line{c.X.at(x1), c.Y.at(y1), c.X.at(x2), c.Y.at(y2), colour, false})
}

// dashLast makes the latest line a dashed one, or a solid one.
func (c *chart) dashLast(dashed bool) { c.Lines[len(c.Lines)-1].Dashed = dashed }

func (c *chart) dot(x, y float64, colour int, tip string) {
	c.Dots = append(c.Dots, dot{c.X.at(x), c.Y.at(y), colour, tip})
}

// FileName is for the chart as SVG.
func (c *chart) FileName() string {
	return notInFileName.ReplaceAllString(strings.ToLower(c.Title), "-") + ".svg"
}

var notInFileName = regexp.MustCompile(`[^\w.]+`)
