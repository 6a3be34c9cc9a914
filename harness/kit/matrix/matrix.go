// Package matrix is the host's side of blocks/matrix.cl: element types and views of dense matrices.
package matrix

import (
	"fmt"
	"unsafe"

	"clsuite/harness"
	"clsuite/harness/verify"
)

// MaxExtent is the most rows or columns that a matrix may have. Kernels count them in 32 bits.
const MaxExtent = 1 << 24

// Real is the set of element types.
type Real interface{ float32 | float64 }

// Bytes returns the size of an element.
func Bytes[T Real]() int { return int(unsafe.Sizeof(T(0))) }

// Roundoff returns the largest relative error of one operation in T.
func Roundoff[T Real]() float64 {
	if Bytes[T]() == 8 {
		return verify.Roundoff64
	}
	return verify.Roundoff32
}

// Arithmetic returns T's name in harness.Work.
func Arithmetic[T Real]() string { return fmt.Sprintf("fp%d", 8*Bytes[T]()) }

// DefineReal makes T the kernels' REAL.
func DefineReal[T Real](c *harness.Case) { c.Define("REAL_BYTES", Bytes[T]()) }

// LocalElements returns how many elements a work-group can keep in local memory.
func LocalElements[T Real](c *harness.Case) int {
	device := c.Device()
	if c.Kind() != "gpu" {
		return device.LocalMemory / Bytes[T]()
	}
	// Of what a device grants past its report, a part is enough, and lets work-groups share a unit.
	return min(device.GrantedLocalMemory(), 2*device.LocalMemory) / Bytes[T]()
}

// Extent returns a parameter that counts rows or columns.
func Extent(c *harness.Case, name string) int { return c.SizeUpTo(name, MaxExtent) }

// Flag returns a boolean as a kernel's argument.
func Flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// A View places a matrix in a buffer: element (0, 0) is at Origin, the next row is Down further
// on, and the next column Across.
type View struct{ Origin, Down, Across int }

// ColumnMajor returns the view of a matrix whose columns start leading elements apart.
func ColumnMajor(leading int) View { return View{Down: 1, Across: leading} }

// Index returns where an element lies.
func (v View) Index(row, column int) int { return v.Origin + row*v.Down + column*v.Across }

// Transposed swaps rows and columns.
func (v View) Transposed() View { return View{v.Origin, v.Across, v.Down} }

// UpsideDown reverses the order of the rows, of which there are count.
func (v View) UpsideDown(count int) View { return View{v.Index(count-1, 0), -v.Down, v.Across} }

// Arg returns the view as a kernel's argument.
func (v View) Arg(c *harness.Case) any {
	if c.Device().NoInt64 {
		return [4]int32{int32(v.Origin), int32(v.Down), int32(v.Across)}
	}
	return [4]int64{int64(v.Origin), int64(v.Down), int64(v.Across)}
}
