package opencl

import (
	"strings"
	"unsafe"

	"clsuite/internal/format/rawtext"
)

// A query reads properties of one object. Its first error sticks, so that callers check once.
type query struct {
	call   string
	get    infoFunc
	object handle
	err    error
}

func (get deviceInfoFunc) on(device handle) infoFunc {
	return func(object handle, name uint32, capacity uintptr, value unsafe.Pointer, size *uintptr) int32 {
		return get(object, device, name, capacity, value, size)
	}
}

func (q *query) read(name uint32, capacity uintptr, value unsafe.Pointer, size *uintptr) {
	if q.err == nil {
		q.err = check(q.call, q.get(q.object, name, capacity, value, size))
	}
}

// number reads a property of type T, which must be the one that the specification gives.
func number[T int32 | uint32 | uint64 | uintptr](q *query, name uint32) int {
	var value T
	q.read(name, unsafe.Sizeof(value), unsafe.Pointer(&value), nil)
	return int(value)
}

func list[T byte | uintptr](q *query, name uint32) []T {
	var size uintptr
	q.read(name, 0, nil, &size)
	values := make([]T, size/unsafe.Sizeof(T(0)))
	if len(values) > 0 {
		q.read(name, size, unsafe.Pointer(&values[0]), nil)
	}
	return values
}

func (q *query) text(name uint32) string {
	return strings.Trim(string(list[byte](q, name)), " \t\r\n\x00")
}

// name is text for a result. A byte that is not UTF-8, such as Latin-1's ®, is written as \xae.
func (q *query) name(key uint32) string { return rawtext.Show(q.text(key)) }
