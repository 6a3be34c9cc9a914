// Package mrigridding is Parboil's gridding of non-Cartesian MRI samples.
package mrigridding

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"
)

// A problem is one case's header and buffers.
type problem struct {
	header
	input, geometry, window, sums, density *harness.Buffer[float32]
	// stored is the folder's own reference output, or nil.
	stored []float32
}

// Drive declares one case.
func Drive(c *harness.Case) error {
	p, err := load(c)
	if err != nil {
		return err
	}
	p.expect()
	c.Save("slice.png", func(w io.Writer) error { return writeCentralSlice(w, p.sums.Result(), p.grid) })
	c.Save("grid.bin", func(w io.Writer) error {
		return datasets.Write(w, p.sums.Result(), p.density.Result())
	})
	c.Work(harness.Work{Bytes: 4 * (fields*p.samples + 3*p.cells()), Items: p.samples})

	c.Define("REACH", reach(p.window.Data))
	c.Define("DISTANCES", len(p.window.Data))
	switch c.Variant() {
	case "gpu":
		p.launchGPU(c)
	case "cpu":
		p.launchCPU(c)
	default:
		p.launchPortable(c)
	}
	return nil
}

func load(c *harness.Case) (p problem, err error) {
	folder, source := c.Folder(), "the parameters"
	if folder == nil {
		p.header = generatedHeader()
		p.samples, p.grid = c.Size("n"), [3]int{c.Size("nx"), c.Size("ny"), c.Size("nz")}
		p.width, p.oversampling, p.useTable = float32(c.Float("width")), float32(c.Float("oversampling")), c.Bool("lut")
	} else {
		source = folder.Inputs[0]
		if p.header, err = readHeader(source); err != nil {
			return p, err
		}
	}
	var weights []float32
	if err = p.validate(); err == nil {
		weights, err = p.weights()
	}
	if err != nil {
		return p, fmt.Errorf("%s: %w", source, err)
	}

	if folder == nil {
		p.input = harness.Input[float32](c, "samples", fields*p.samples)
		generate(p.input.Data, p.header)
	} else {
		samples, err := readSamples(source+".data", p.header, weights)
		if err == nil && folder.Output != "" {
			p.stored, err = readGrid(folder.Output, p.cells())
		}
		if err != nil {
			return p, err
		}
		p.input = harness.InputFrom(c, "samples", samples)
	}
	place := p.placement()
	p.geometry = harness.InputFrom(c, "geometry", slices.Concat(place.scale[:], place.centre[:]))
	p.window = harness.InputFrom(c, "window", weights)
	p.sums = harness.Output[float32](c, "grid", 2*p.cells())
	p.density = harness.Output[float32](c, "density", p.cells())
	return p, nil
}

func (p problem) expect() {
	want := sync.OnceValue(func() []cell { return reference(p.input.Data, p.header, p.window.Data) })
	heaviest := heaviestOf(p.window.Data)

	p.sums.Expect(func(got []float32) verify.Result {
		cells := want()
		return verify.WithinAndStored(got, p.stored, func(i int) (float64, float64) {
			return cells[i/2].sum[i%2], cells[i/2].allowed(heaviest)
		})
	})
	p.density.Expect(func(got []float32) verify.Result {
		cells := want()
		result := verify.ExactFunc(got, func(i int) float32 { return cells[i].density() })
		if p.stored == nil {
			return result
		}
		return result.And("the dataset's output", verify.Exact(got, p.stored[2*len(got):]))
	})
}
