package mrigridding

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"clsuite/datasets"
)

// A headerKey is a line of a .uks file, and where its numbers go.
type headerKey struct {
	name   string
	ints   []*int
	floats []*float32
}

func each[T any](triple *[3]T) []*T { return []*T{&triple[0], &triple[1], &triple[2]} }

func readHeader(path string) (header, error) {
	var h header
	var useTable int
	// The spelling "aquisition" is the format's own.
	missing := []headerKey{
		{name: "aquisition.numsamples", ints: []*int{&h.samples}},
		{name: "aquisition.kmax", floats: each(&h.kmax)},
		{name: "aquisition.matrixSize", ints: each(&h.acquisition)},
		{name: "reconstruction.matrixSize", ints: each(&h.reconstruction)},
		{name: "gridding.matrixSize", ints: each(&h.grid)},
		{name: "gridding.oversampling", floats: []*float32{&h.oversampling}},
		{name: "kernel.width", floats: []*float32{&h.width}},
		{name: "kernel.useLUT", ints: []*int{&useTable}},
	}
	text, err := datasets.OpenText(path)
	if err != nil {
		return h, err
	}
	defer text.Close()
	for text.Scan() {
		name, numbers, _ := strings.Cut(text.Line(), "=")
		name = strings.TrimSpace(name)
		spelt := strings.Replace(strings.ToLower(name), "acquisition", "aquisition", 1)
		i := slices.IndexFunc(missing, func(key headerKey) bool { return strings.EqualFold(key.name, spelt) })
		if i < 0 {
			return h, text.Errorf("the key %.40q is unknown or repeated", name)
		}
		if err := missing[i].parse(text, strings.Fields(numbers)); err != nil {
			return h, err
		}
		missing = slices.Delete(missing, i, i+1)
	}
	switch {
	case text.Err() != nil:
		return h, text.Err()
	case len(missing) > 0:
		return h, fmt.Errorf("%s: the key %s is missing", path, missing[0].name)
	case useTable != 0 && useTable != 1:
		return h, fmt.Errorf("%s: kernel.useLUT is %d, and must be 0 or 1", path, useTable)
	}
	h.useTable = useTable == 1
	return h, nil
}

func (key headerKey) parse(text *datasets.Text, words []string) (err error) {
	if want := len(key.ints) + len(key.floats); len(words) != want {
		return text.Errorf("%s has %d numbers, and needs %d with blanks between them", key.name, len(words), want)
	}
	for i, target := range key.ints {
		if *target, err = text.Int(words[i], key.name); err != nil {
			return err
		}
	}
	for i, target := range key.floats {
		number, err := text.Float(words[i], key.name)
		if err != nil {
			return err
		}
		*target = float32(number)
	}
	return nil
}

// readSamples reads a .uks.data file, and refuses a sample that the grid cannot take.
func readSamples(path string, h header, weights []float32) ([]float32, error) {
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	samples, err := datasets.Read[float32](file, fields*h.samples, fmt.Sprintf("the header's %d samples", h.samples))
	if err != nil {
		return nil, err
	}
	p, room := h.placement(), math.MaxFloat32/2/heaviestOf(weights)
	for i := range h.samples {
		sample := samples[fields*i:][:fields]
		if slices.ContainsFunc(sample, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }) {
			return nil, file.Errorf("sample %d (counting from 0) holds a number that is not finite: %v", i, sample)
		}
		re, im := math.Abs(float64(sample[fieldRe])), math.Abs(float64(sample[fieldIm]))
		if room -= float64(max(re, im) * math.Abs(float64(sample[fieldDensityFactor]))); room < 0 {
			return nil, file.Errorf("with sample %d (counting from 0) the weighted signals could overflow float32", i)
		}
		for axis, size := range h.grid {
			if at := p.coordinate(sample, axis); !(at >= 0 && at < float64(size)) {
				return nil, file.Errorf("sample %d (counting from 0) falls outside the grid: its %c is %v, and the cells are 0 to %d", i, "xyz"[axis], at, size-1)
			}
		}
	}
	return samples, file.End()
}

// readGrid reads a folder's reference output: the complex grid, and then the density. It returns
// nil for Parboil's own output, which is a single flag.
func readGrid(path string, cells int) ([]float32, error) {
	const flagBytes = 4
	if info, err := os.Stat(path); err != nil || info.Size() == flagBytes {
		return nil, err
	}
	file, err := datasets.OpenBinary(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	values, err := datasets.Read[float32](file, 3*cells, fmt.Sprintf("a grid of %d cells", cells))
	if err != nil {
		return nil, err
	}
	return values, file.End()
}
