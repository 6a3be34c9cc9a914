package mrigridding

import (
	"fmt"
	"slices"

	"clsuite/harness"
)

// load declares the buffers, with generated samples or those of the folder.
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
		c.Generate(func() { generate(p.input.Data, p.header) })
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
	if c.SecondInput() {
		p.drawSecond(c.Seed(secondSeed), p.input.Data, weights)
		p.stored = nil
	}
	place := p.placement()
	p.geometry = harness.InputFrom(c, "geometry", slices.Concat(place.scale[:], place.centre[:]))
	p.window = harness.InputFrom(c, "window", weights)
	p.sums = harness.Output[float32](c, "grid", 2*p.cells())
	p.density = harness.Output[float32](c, "density", p.cells())
	return p, nil
}
