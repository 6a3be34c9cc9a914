// Package scalar describes OpenCL's scalar types, and converts numbers between them.
package scalar

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"clsuite/internal/suggest"

	"github.com/x448/float16"
)

// A Kind is a family of types, spelt as NumPy does.
type Kind byte

// The kinds.
const (
	Signed   Kind = 'i'
	Unsigned Kind = 'u'
	Floating Kind = 'f'
)

// A Type is one of OpenCL's scalar types.
type Type struct {
	Name string
	Kind Kind
	Size int
}

// Double is the widest floating type.
var Double = Type{"double", Floating, 8}

// Types lists them all.
var Types = []Type{
	{"char", Signed, 1}, {"uchar", Unsigned, 1}, {"short", Signed, 2}, {"ushort", Unsigned, 2},
	{"int", Signed, 4}, {"uint", Unsigned, 4}, {"long", Signed, 8}, {"ulong", Unsigned, 8},
	{"half", Floating, 2}, {"float", Floating, 4}, Double,
}

// Names returns the names of Types.
func Names() []string {
	var names []string
	for _, t := range Types {
		names = append(names, t.Name)
	}
	return names
}

// Named returns the type with an OpenCL name, in any letter case.
func Named(name string) (Type, error) {
	name, err := suggest.Match("type", name, Names())
	if err != nil {
		return Type{}, err
	}
	return Types[slices.Index(Names(), name)], nil
}

// OfDType returns the type that has a DType.
func OfDType(dtype string) (Type, bool) {
	for _, t := range Types {
		if t.DType() == dtype {
			return t, true
		}
	}
	return Type{}, false
}

// DType returns the type in NumPy's spelling, such as "<f4".
func (t Type) DType() string { return "<" + string(t.Kind) + strconv.Itoa(t.Size) }

// Load returns element i of an array of this type.
func (t Type) Load(array []byte, i int) Number {
	var word [8]byte
	copy(word[:], array[i*t.Size:(i+1)*t.Size])
	return t.fromBits(binary.LittleEndian.Uint64(word[:]))
}

// Store sets element i of an array of this type to Convert(n).
func (t Type) Store(array []byte, i int, n Number) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], t.bits(n))
	copy(array[i*t.Size:(i+1)*t.Size], word[:])
}

// Convert returns n as this type holds it. A floating type rounds it. An integer type drops its
// fraction and wraps it around.
func (t Type) Convert(n Number) Number { return t.fromBits(t.bits(n)) }

// Holds reports whether Convert leaves n's value as it is.
func (t Type) Holds(n Number) bool { return t.Convert(n).equals(n) }

func (t Type) bits(n Number) uint64 {
	switch {
	case t.Kind != Floating:
		whole, _ := n.Truncate()
		return uint64(whole)
	case t.Size == 2:
		return uint64(float16.Fromfloat32(float32(n.float)).Bits())
	case t.Size == 4:
		return uint64(math.Float32bits(float32(n.float)))
	}
	return math.Float64bits(n.float)
}

func (t Type) fromBits(bits uint64) Number {
	unused := 64 - 8*t.Size
	switch {
	case t.Kind == Signed:
		return Int(int64(bits<<unused) >> unused)
	case t.Kind == Unsigned:
		return Uint(bits << unused >> unused)
	case t.Size == 2:
		return Float(float64(float16.Frombits(uint16(bits)).Float32()))
	case t.Size == 4:
		return Float(float64(math.Float32frombits(uint32(bits))))
	}
	return Float(math.Float64frombits(bits))
}
