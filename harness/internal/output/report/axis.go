package report

import (
	"fmt"
	"math"
	"strconv"
)

// A percent is a place or a length on a chart. Charts are laid out in percent, so that they fill
// any width while their text keeps its size.
type percent float64

func (p percent) String() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) + "%" }

// An axis maps values to places.
type axis struct {
	low, high   float64
	logarithmic bool
	// upward is for a vertical axis, since SVG counts from the top.
	upward bool
	Ticks  []tick
	Title  string
}

type tick struct {
	At    percent
	Label string
}

// at places a value, and pins one that is out of range to the nearer end.
func (a axis) at(value float64) percent {
	share := (value - a.low) / (a.high - a.low)
	if a.logarithmic {
		share = math.Log(value/a.low) / math.Log(a.high/a.low)
	}
	if share = min(max(share, 0), 1); a.upward {
		share = 1 - share
	}
	return percent(100 * share)
}

func (a *axis) mark(value float64) { a.Ticks = append(a.Ticks, tick{a.at(value), shortNumber(value)}) }

const maxTicks = 6

// decadeAxis is logarithmic, starts at a power of ten, and marks those powers.
func decadeAxis(title string, least, most float64, upward bool) axis {
	const room = 1.6
	first := math.Floor(math.Log10(least / room))
	a := axis{low: math.Pow(10, first), high: max(most*room, math.Pow(10, first+1)), logarithmic: true, upward: upward, Title: title}
	last := math.Floor(math.Log10(a.high) + 1e-9)
	for power := first; power <= last; power += math.Ceil((last - first) / (maxTicks + 2)) {
		a.mark(math.Pow(10, power))
	}
	return a
}

// logAxis is upward. It runs between round numbers, and marks 1, 2 and 5 times each power of ten if it has room.
func logAxis(title string, least, most float64) axis {
	if most/least > 100 {
		return decadeAxis(title, least, most, true)
	}
	a := axis{low: 1 / roundUp(1.05/least), high: roundUp(1.05 * most), logarithmic: true, upward: true, Title: title}
	for value := a.low; value < 1.01*a.high; value = roundUp(1.5 * value) {
		a.mark(value)
	}
	return a
}

// rateAxis rises from zero to a round number.
func rateAxis(title string, most float64) axis {
	step := roundUp(most / (maxTicks - 1))
	steps := math.Ceil(most / step)
	a := axis{high: steps * step, upward: true, Title: title}
	for i := range int(steps) + 1 {
		a.mark(float64(i) * step)
	}
	return a
}

// sizeAxis marks those of the sorted sizes that have room for a label.
func sizeAxis(title string, sizes []float64) axis {
	a := axis{low: sizes[0], high: sizes[len(sizes)-1], logarithmic: sizes[0] > 0, Title: title}
	for _, size := range sizes {
		if len(a.Ticks) == 0 || a.at(size)-a.Ticks[len(a.Ticks)-1].At >= 100/maxTicks {
			a.mark(size)
		}
	}
	return a
}

// roundUp returns the least of 1, 2 and 5 times a power of ten that is no less than value.
func roundUp(value float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= value {
			return factor * power
		}
	}
	return 10 * power
}

// shortNumber writes 2500 as 2.5k, and 1048576 as 1Mi.
func shortNumber(value float64) string {
	base, prefixes := 1000.0, []string{"", "k", "M", "G", "T"}
	if fraction, _ := math.Frexp(value); fraction == 0.5 {
		base, prefixes = 1024, []string{"", "Ki", "Mi", "Gi", "Ti"}
	}
	for len(prefixes) > 1 && math.Abs(value) >= base-0.5 {
		value, prefixes = value/base, prefixes[1:]
	}
	return fmt.Sprintf("%.3g%s", value, prefixes[0])
}
