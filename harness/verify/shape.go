package verify

import (
	"fmt"
	"strconv"
	"strings"
)

// A Dimension is one of an array's, such as its rows. A shape lists them with the one that varies fastest last.
type Dimension struct {
	// Name is singular, as in "row".
	Name   string
	Length int
}

// A run is consecutive wrong elements, from start up to end.
type run struct{ start, end int }

// mostRuns bounds the memory that a wrong answer takes.
const mostRuns = 1 << 16

// Describe lists the first mismatches by their coordinates in a shape, and says which part of the array holds them
// all. Without a shape, it gives their indices.
func (r Result) Describe(shape []Dimension) string {
	var parts []string
	for _, m := range r.first {
		switch {
		case m.index < 0:
			parts = append(parts, m.text)
		case strings.HasPrefix(m.text, "."):
			parts = append(parts, "["+place(m.index, shape)+"]"+m.text)
		default:
			parts = append(parts, "["+place(m.index, shape)+"] "+m.text)
		}
	}
	text := strings.Join(parts, "; ")
	if box := r.boundingBox(shape); box != "" && r.Mismatches > len(r.first) {
		text += "\nall the wrong elements are in " + box
	}
	return text
}

func place(index int, shape []Dimension) string {
	if len(shape) == 0 {
		return strconv.Itoa(index)
	}
	coordinates := make([]string, len(shape))
	for d := len(shape) - 1; d >= 0; d-- {
		coordinates[d] = fmt.Sprint(shape[d].Name, " ", index%shape[d].Length)
		index /= shape[d].Length
	}
	return strings.Join(coordinates, ", ")
}

// boundingBox describes the dimensions in which the wrong elements keep to a part of the array. It is "" if there
// are none, or if runs lacks some of the elements.
func (r Result) boundingBox(shape []Dimension) string {
	known, stride := 0, 1
	for _, run := range r.runs {
		known += run.end - run.start
	}
	if known == 0 || known != r.Mismatches {
		return ""
	}
	for _, d := range shape {
		stride *= d.Length
	}
	var sides []string
	for _, d := range shape {
		stride /= d.Length
		low, high := d.Length, 0
		for _, run := range r.runs {
			first, last := run.start/stride, (run.end-1)/stride
			if first/d.Length != last/d.Length {
				// The run wraps around from this dimension's end to its start.
				first, last = 0, d.Length-1
			}
			low, high = min(low, first%d.Length), max(high, last%d.Length)
		}
		switch {
		case high-low == d.Length-1:
		case low == high:
			sides = append(sides, fmt.Sprint(d.Name, " ", low))
		default:
			sides = append(sides, fmt.Sprintf("%s %d to %d", d.Name, low, high))
		}
	}
	return strings.Join(sides, ", ")
}
