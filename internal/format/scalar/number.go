package scalar

import (
	"cmp"
	"math"
	"strconv"
)

// A Number is a value of any scalar type, with no digit lost.
type Number struct {
	float float64
	// An integer also has its low 64 bits, and float then tells its sign.
	isInteger bool
	low       int64
}

// Int returns a signed integer.
func Int(value int64) Number { return Number{float64(value), true, value} }

// Uint returns an unsigned integer.
func Uint(value uint64) Number { return Number{float64(value), true, int64(value)} }

// Float returns a floating-point number.
func Float(value float64) Number { return Number{float: value} }

// Float returns the nearest float64.
func (n Number) Float() float64 { return n.float }

// Truncate returns the low 64 bits of the number without its fraction. It reports false if no
// integer type could hold that.
func (n Number) Truncate() (low int64, ok bool) {
	switch {
	case n.isInteger:
		return n.low, true
	case n.float >= -0x1p63 && n.float < 0:
		return int64(n.float), true
	case n.float >= 0 && n.float < 0x1p64:
		return int64(uint64(n.float)), true
	}
	return 0, false
}

func (n Number) equals(other Number) bool {
	if !n.isInteger && !other.isInteger {
		return n.float == other.float || math.IsNaN(n.float) && math.IsNaN(other.float)
	}
	low, ok := n.Truncate()
	otherLow, otherOK := other.Truncate()
	return n.float == other.float && ok && otherOK && low == otherLow
}

func (n Number) String() string {
	switch {
	case !n.isInteger:
		return strconv.FormatFloat(n.float, 'g', -1, 64)
	case n.float < 0:
		return strconv.FormatInt(n.low, 10)
	}
	return strconv.FormatUint(uint64(n.low), 10)
}

// Compare orders numbers of one kind as cmp.Compare does.
func (n Number) Compare(other Number) int {
	return cmp.Or(cmp.Compare(n.float, other.float), cmp.Compare(n.low, other.low))
}
