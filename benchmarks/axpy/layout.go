package axpy

import "clsuite/harness"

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
func layouts(c *harness.Case) (x, y layout) {
	x = layout{n: c.Size("n"), batches: 1, inc: 1}
	y = x
	switch c.Text("form") {
	case "strided":
		x.inc, y.inc = c.IntIn("x_inc", 1, maxIncrement), c.IntIn("y_inc", 1, maxIncrement)
	case "batched":
		x.batches = c.IntIn("batches", 1, maxBatches)
		x.n = harness.CeilDiv(x.n, x.batches)
		y = x
	default:
		return x, y
	}
	x.offset, y.offset = c.IntIn("x_offset", 0, maxOffset), c.IntIn("y_offset", 0, maxOffset)
	return x, y
}
