// Package npy reads and writes arrays of numbers as NumPy's .npy files.
//
// The libraries for the format allocate whatever a header claims, and panic on a damaged one.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clsuite/internal/format/scalar"
)

const (
	magic          = "\x93NUMPY"
	maxHeaderBytes = 64 << 10
	maxDimensions  = 64
)

// An Array is a file whose header has been read, and found to agree with the file's size.
type Array struct {
	Type  scalar.Type
	Count int

	path               string
	start              int64
	shape              []int
	bigEndian, fortran bool
}

// Open reads a file's header.
func Open(path string) (*Array, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	a := &Array{path: path}
	header, err := a.readHeader(file)
	if err == nil {
		err = a.parseHeader(header, info.Size()-a.start)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

func (a *Array) readHeader(r io.Reader) (string, error) {
	start, err := io.ReadAll(io.LimitReader(r, maxHeaderBytes))
	if err != nil {
		return "", err
	}
	if bytes.HasPrefix(start, []byte("PK")) {
		return "", errors.New("this is an archive, such as numpy.savez writes: save one array with numpy.save")
	}
	rest, ok := bytes.CutPrefix(start, []byte(magic))
	if !ok || len(rest) < 6 {
		return "", errors.New("not a .npy file")
	}
	var length int
	switch version := rest[0]; version {
	case 1:
		length, rest = int(binary.LittleEndian.Uint16(rest[2:])), rest[4:]
	case 2, 3:
		length, rest = int(binary.LittleEndian.Uint32(rest[2:])), rest[6:]
	default:
		return "", fmt.Errorf("it has version %d of the format, and only 1 to 3 are known", version)
	}
	if length > len(rest) {
		return "", fmt.Errorf("the header is cut short, or past the limit of %d KiB", maxHeaderBytes>>10)
	}
	a.start = int64(len(start) - len(rest) + length)
	return string(rest[:length]), nil
}

// The header is a Python dictionary with these three entries, in any order.
var (
	typeEntry  = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)([^'"]*)['"]`)
	orderEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\dL,\s]*)\)`)
)

func (a *Array) parseHeader(header string, dataBytes int64) error {
	dtype, order, shape := typeEntry.FindStringSubmatch(header), orderEntry.FindStringSubmatch(header), shapeEntry.FindStringSubmatch(header)
	if dtype == nil || order == nil || shape == nil {
		return fmt.Errorf("the header %.100q does not describe a plain array of numbers", strings.TrimSpace(header))
	}
	a.bigEndian, a.fortran = dtype[1] == ">", order[1] == "True"
	var known bool
	// A boolean is a byte that holds 0 or 1.
	if a.Type, known = scalar.OfDType("<" + strings.Replace(dtype[2], "b1", "u1", 1)); !known {
		return fmt.Errorf("its type %.20q is none of OpenCL's scalar types", dtype[1]+dtype[2])
	}
	lengths := strings.FieldsFunc(shape[1], func(r rune) bool { return r < '0' || r > '9' })
	if len(lengths) > maxDimensions {
		return fmt.Errorf("past the limit of %d dimensions", maxDimensions)
	}
	held := int(dataBytes) / a.Type.Size
	a.Count = 1
	for _, text := range lengths {
		length, err := strconv.Atoi(text)
		if err == nil && length == 0 {
			return errors.New("the array is empty")
		}
		if err != nil || length > held/a.Count {
			return fmt.Errorf("the header claims the shape (%.100s), and the file holds only %d elements", shape[1], held)
		}
		a.shape, a.Count = append(a.shape, length), a.Count*length
	}
	if want := int64(a.Count * a.Type.Size); dataBytes != want {
		return fmt.Errorf("the header claims %d bytes of data, and the file holds %d", want, dataBytes)
	}
	return nil
}

// Read returns the elements as type t, little-endian and with the last index running fastest.
// It refuses a conversion that would change a value.
func (a *Array) Read(t scalar.Type) ([]byte, error) {
	file, err := os.Open(a.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stored := make([]byte, a.Count*a.Type.Size)
	if _, err := file.ReadAt(stored, a.start); err != nil {
		return nil, fmt.Errorf("%s: %w", a.path, err)
	}
	if a.bigEndian {
		for element := range slices.Chunk(stored, a.Type.Size) {
			slices.Reverse(element)
		}
	}
	if t == a.Type && !a.fortran {
		return stored, nil
	}
	converted := make([]byte, a.Count*t.Size)
	for i := range a.Count {
		value := a.Type.Load(stored, a.position(i))
		if !t.Holds(value) {
			return nil, fmt.Errorf("%s: element %d is the %s %v, which a %s cannot hold exactly", a.path, i, a.Type.Name, value, t.Name)
		}
		t.Store(converted, i, value)
	}
	return converted, nil
}

// position returns where the file keeps the element that is number i in C's order.
func (a *Array) position(i int) int {
	if !a.fortran {
		return i
	}
	position := 0
	for _, length := range slices.Backward(a.shape) {
		position, i = position*length+i%length, i/length
	}
	return position
}
