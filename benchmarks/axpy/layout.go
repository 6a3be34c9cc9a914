package axpy

import (
	"fmt"

	"clsuite/harness"
)

// These keep the length of a buffer within an int.
const (
	maxIncrement = 1 << 13
	maxOffset    = 1 << 40
)

// maxBatches is the least that devices allow in a launch's second dimension.
const maxBatches = 65535

// batchGap elements lie between batches, so that an overrun changes something it must not.
const batchGap = 1

// A layout places batches vectors of n elements in a buffer.
type layout struct{ n, batches, offset, inc int }

// start returns the index at which a slot's vector starts.
func (l layout) start(slot int) int { return l.offset + slot*(l.n*l.inc+batchGap) }

// length returns the buffer's elements, up to the last that is used.
func (l layout) length() int { return l.start(l.batches-1) + (l.n-1)*l.inc + 1 }

// layouts returns those of x and y for the case's form.
func layouts(c *harness.Case) (x, y layout, err error) {
	x = layout{n: c.Size("n"), batches: 1, inc: 1}
	y = x
	inRange := func(name string, low, high int) int {
		value := c.Int(name)
		if value < low || value > high {
			err = fmt.Errorf("parameter %s is %d, and must be from %d to %d", name, value, low, high)
			return low
		}
		return value
	}
	switch c.Text("form") {
	case "strided":
		x.inc, y.inc = inRange("x_inc", 1, maxIncrement), inRange("y_inc", 1, maxIncrement)
	case "batched":
		x.batches = inRange("batches", 1, maxBatches)
		x.n = harness.CeilDiv(x.n, x.batches)
		y = x
	default:
		return x, y, nil
	}
	x.offset, y.offset = inRange("x_offset", 0, maxOffset), inRange("y_offset", 0, maxOffset)
	return x, y, err
}
