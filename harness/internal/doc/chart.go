package doc

import "math"

// A Chart is series of points on two axes.
type Chart struct {
	Title, Detail string
	// Source says where the figures were measured. Only an SVG file shows it, since an HTML page says that at its top.
	Source string
	Size   Size
	X, Y   Axis
	Series []Series
}

// A Size is the room that a chart gets on a page.
type Size string

// The sizes. A Strip and a Gauge fit a table's cell. Rows are for a file, and as high as their number needs.
const (
	Strip  Size = "strip"
	Gauge  Size = "bar"
	Small  Size = "small"
	Medium Size = "medium"
	Large  Size = "large"
	Rows   Size = "rows"
)

// A Series is points that are drawn alike. It is in the legend if it has a name.
type Series struct {
	Name   string
	Shape  Shape
	Tone   Tone
	Dashed bool
	Points []Point
}

// Draw returns a series without a name.
func Draw(shape Shape, tone Tone, points ...Point) Series {
	return Series{Shape: shape, Tone: tone, Points: points}
}

// Named puts the series in the legend.
func (s Series) Named(name string) Series {
	s.Name = name
	return s
}

// A Shape is how a series is drawn.
type Shape string

// The shapes.
const (
	Line Shape = "line"
	Dots Shape = "dots"
	// Specks are small dots, which take few bytes.
	Specks Shape = "specks"
	// Bars rise from the bottom, and reach from X to X + Width.
	Bars Shape = "bars"
	// Spans are horizontal bars at the height Y, which reach from X to X + Width.
	Spans Shape = "spans"
	// Ranges are thin lines, each between two points: the first and the second, the third and the fourth, and so on.
	Ranges Shape = "ranges"
	// Uprights are lines from top to bottom, and Crosses are stacked at the bottom. Neither has a Y.
	Uprights Shape = "uprights"
	Crosses  Shape = "crosses"
)

// A Point is in the units of the axes.
type Point struct {
	X, Y, Width float64
	// Tip shows when the reader points at it or touches it. Label stands beside a dot, if there is room.
	Tip, Label string
	// AfterGap keeps a line from joining it to the point before.
	AfterGap bool
}

// NewStrip returns a Strip along an axis, with a rule at its middle. Points with a Y of 0 lie on its centre line.
func NewStrip(x Axis, middle float64) *Chart {
	x.Title, x.Ticks = "", []Tick{{Value: middle}}
	return &Chart{Size: Strip, X: x, Y: Axis{Low: -1, High: 1, Ticks: []Tick{{}}}}
}

// NewGauge returns a Gauge that is full at this X. Bars with a Y of 1 fill its height.
func NewGauge(full float64) *Chart { return &Chart{Size: Gauge, X: Axis{High: full}, Y: Axis{High: 1}} }

// NewRows returns a chart with a row for each name. The first row is at the top, with a Y of 0, and the next has 1.
func NewRows(title string, x Axis, names []string) *Chart {
	y := Axis{Low: float64(len(names)) - 0.5, High: -0.5}
	for row, name := range names {
		y.Ticks = append(y.Ticks, Tick{Value: float64(row), Label: name})
	}
	return &Chart{Title: title, Size: Rows, X: x, Y: y}
}

// Drawable reports whether a figure is positive, and of a size at which an axis's arithmetic cannot overflow.
func Drawable(value float64) bool { return value > 1e-18 && value < 1e18 }

// Add appends series to the chart, and returns it.
func (c *Chart) Add(series ...Series) *Chart {
	c.Series = append(c.Series, series...)
	return c
}

// Keys returns the series of the legend.
func (c *Chart) Keys() []Series { return Where(c.Series, func(s Series) bool { return s.Name != "" }) }

// An Axis maps values to places.
type Axis struct {
	Title     string
	Low, High float64
	Log       bool
	Ticks     []Tick
}

// A Tick is a rule across the chart.
type Tick struct {
	Value float64
	Label string
	// Anchor is "start" or "end" for a label that must not reach past that end of an X axis.
	Anchor string
	// Note stands at the far end of a row.
	Note string
}

// At returns a value's place, from 0 at Low to 1 at High. A value out of range is pinned to the nearer end, where
// a dot becomes an arrow.
func (a Axis) At(value float64) float64 { return min(max(a.share(value), 0), 1) }

// Beyond is -1 for a value that lies past Low, 1 for one past High, and else 0.
func (a Axis) Beyond(value float64) int {
	const rounding = 1e-6
	switch share := a.share(value); {
	case share < -rounding:
		return -1
	case share > 1+rounding:
		return 1
	}
	return 0
}

func (a Axis) share(value float64) float64 {
	share := (value - a.Low) / (a.High - a.Low)
	if a.Log {
		share = math.Log(value/a.Low) / math.Log(a.High/a.Low)
	}
	if math.IsNaN(share) {
		return 0.5
	}
	return share
}

func (a *Axis) mark(value float64) {
	a.Ticks = append(a.Ticks, Tick{Value: value, Label: shortNumber(value)})
}

// MostTicks is the number of labels that an axis has room for on a phone.
const MostTicks = 6

// DecadeAxis is logarithmic, starts at a power of ten, and marks those powers.
func DecadeAxis(title string, least, most float64) Axis {
	const room = 1.6
	first := math.Floor(math.Log10(least / room))
	a := Axis{Title: title, Low: math.Pow(10, first), High: max(most*room, math.Pow(10, first+1)), Log: true}
	last := math.Floor(math.Log10(a.High) + 1e-9)
	for power := first; power <= last; power += math.Ceil((last - first) / (MostTicks + 2)) {
		a.mark(math.Pow(10, power))
	}
	return a
}

// LogAxis runs between round numbers, and marks 1, 2 and 5 times each power of ten if it has room.
func LogAxis(title string, least, most float64) Axis {
	if most/least > 100 {
		return DecadeAxis(title, least, most)
	}
	a := Axis{Title: title, Low: 1 / RoundUp(1.05/least), High: RoundUp(1.05 * most), Log: true}
	for value := a.Low; value < 1.01*a.High; value = RoundUp(1.5 * value) {
		a.mark(value)
	}
	return a
}

// LinearAxis rises from zero to a round number.
func LinearAxis(title string, most float64) Axis {
	step := RoundUp(most / (MostTicks - 1))
	steps := math.Ceil(most / step)
	a := Axis{Title: title, High: steps * step}
	for i := range int(steps) + 1 {
		a.mark(float64(i) * step)
	}
	return a
}

// SizeAxis marks those of the sorted sizes that have room for a label.
func SizeAxis(title string, sizes []float64) Axis {
	a := Axis{Title: title, Low: sizes[0], High: sizes[len(sizes)-1], Log: sizes[0] > 0}
	for _, size := range sizes {
		if len(a.Ticks) == 0 || a.At(size)-a.At(a.Ticks[len(a.Ticks)-1].Value) >= 0.16 {
			a.mark(size)
		}
	}
	return a
}

// RoundUp returns the least of 1, 2 and 5 times a power of ten that is no less than value.
func RoundUp(value float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= value {
			return factor * power
		}
	}
	return 10 * power
}
