package formula

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"clsuite/datasets"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
	"clsuite/internal/suggest"
)

// fieldPrefix makes any name of a field one that Go exports.
const fieldPrefix = "F"

// goType returns a type as expressions see it. Each scalar is an int or a float64, so one word.
func goType(t *element.Type) reflect.Type {
	switch t.Kind {
	case element.Scalar:
		if t.Floating() {
			return reflect.TypeFor[float64]()
		}
		return reflect.TypeFor[int]()
	case element.Struct:
		var fields []reflect.StructField
		for _, m := range t.Members {
			fields = append(fields, reflect.StructField{Name: fieldPrefix + m.Name, Type: goType(m.Type)})
		}
		return reflect.StructOf(fields)
	}
	return reflect.ArrayOf(len(t.Members), goType(t.Members[0].Type))
}

// Elements is an array as expressions see it.
type Elements struct {
	of    *element.Type
	slice reflect.Value
	words []uint64
}

// NewElements returns count zeros of type t.
func NewElements(t *element.Type, count int) Elements {
	slice := reflect.MakeSlice(reflect.SliceOf(goType(t)), count, count)
	return Elements{t, slice, unsafe.Slice((*uint64)(slice.UnsafePointer()), count*len(t.Components))}
}

// All returns the array for a scope. It shows what is loaded later too.
func (e Elements) All() any { return e.slice.Interface() }

// At returns a copy of one element for a scope.
func (e Elements) At(i int) any { return e.slice.Index(i).Interface() }

// Load sets the elements from their bytes.
func (e Elements) Load(array []byte) {
	// A loop's flag is loaded inside the sample, where starting goroutines would cost more than the work.
	const worthSharing = 1 << 14
	if len(e.words) < worthSharing {
		e.load(array, 0, e.slice.Len())
		return
	}
	datasets.Parallel(e.slice.Len(), func(start, end int) { e.load(array, start, end) })
}

func (e Elements) load(array []byte, start, end int) {
	components := e.of.Components
	for i := start; i < end; i++ {
		for k := range components {
			value := e.of.Load(array, i, k)
			word := math.Float64bits(value.Float())
			if components[k].Kind != scalar.Floating {
				low, _ := value.Truncate()
				word = uint64(low)
			}
			e.words[i*len(components)+k] = word
		}
	}
}

// member returns a struct's field, or a vector's lane by OpenCL's name for it.
func member(arguments ...any) (any, error) {
	name := arguments[1].(string)
	if table, ok := arguments[0].(map[string]any); ok {
		return table[name], nil
	}
	var valid []string
	switch value := reflect.ValueOf(arguments[0]); value.Kind() {
	case reflect.Struct:
		if field := value.FieldByName(fieldPrefix + name); field.IsValid() {
			return field.Interface(), nil
		}
		for field := range value.Type().Fields() {
			valid = append(valid, strings.TrimPrefix(field.Name, fieldPrefix))
		}
		return nil, suggest.Unknown("field", name, valid)
	case reflect.Array:
		if lane := laneNamed(name); lane >= 0 && lane < value.Len() {
			return value.Index(lane).Interface(), nil
		}
		return nil, fmt.Errorf("a vector of %d has no lane %q: take one of x, y, z and w, or of s0 to sf", value.Len(), name)
	}
	return nil, fmt.Errorf(".%s needs a vector or a struct, as in x[i].%[1]s", name)
}

func laneNamed(name string) int {
	if len(name) == 1 {
		return strings.Index("xyzw", name)
	}
	digit, numbered := strings.CutPrefix(name, "s")
	if lane, err := strconv.ParseUint(digit, 16, 4); numbered && err == nil {
		return int(lane)
	}
	return -1
}

func flatten(numbers []scalar.Number, value any, most int) (_ []scalar.Number, err error) {
	var parts int
	var part func(int) reflect.Value
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Array, reflect.Slice:
		parts, part = v.Len(), v.Index
	case reflect.Struct:
		parts, part = v.NumField(), v.Field
	default:
		number, err := toNumber(value)
		return append(numbers, number), err
	}
	for i := 0; i < parts && err == nil; i++ {
		if len(numbers) > most {
			return nil, errWholeArray
		}
		numbers, err = flatten(numbers, part(i).Interface(), most)
	}
	return numbers, err
}
