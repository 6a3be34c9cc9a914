// Package floatfile reads and writes Parboil's files that hold one array of float32.
package floatfile

import (
	"io"
	"math"

	"clsuite/datasets"
)

// Read reads a file that holds count finite float32 values and nothing else. Errors call
// them what.
func Read(path string, count int, what string) ([]float32, error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readFinite(file, count, what)
}

// ReadCounted is Read for a file that opens with the count as a uint32, as several of
// Parboil's outputs do.
func ReadCounted(path string, count int, what string) ([]float32, error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := datasets.Read[uint32](file, 1, "the count")
	if err != nil {
		return nil, err
	}
	if int(header[0]) != count {
		return nil, file.Errorf("the header counts %d values, but %s must have %d", header[0], what, count)
	}
	return readFinite(file, count, what)
}

// WriteCounted writes what ReadCounted reads.
func WriteCounted(w io.Writer, values []float32) error {
	return datasets.Write(w, uint32(len(values)), values)
}

func readFinite(file *datasets.Binary, count int, what string) ([]float32, error) {
	values, err := datasets.Read[float32](file, count, what)
	if err != nil {
		return nil, err
	}
	for i, v := range values {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, file.Errorf("value %d of %s is %v, not a finite number", i, what, v)
		}
	}
	return values, file.End()
}
