// Package mrigridding is Parboil's gridding of non-Cartesian MRI samples.
package mrigridding

import (
	"io"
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
	switch c.Kind() {
	case "gpu":
		p.launchGPU(c)
	case "cpu":
		p.launchCPU(c)
	default:
		p.launchPortable(c)
	}
	return nil
}

func (p problem) expect() {
	want := sync.OnceValue(func() []cell { return reference(p.input.Data, p.header, p.window.Data) })
	heaviest := heaviestOf(p.window.Data)

	p.sums.Expect(verify.WithRMS(func(got []float32) verify.Result {
		cells := want()
		return verify.WithinAndStored(got, p.stored, func(i int) (float64, float64) {
			return cells[i/2].sum[i%2], cells[i/2].allowed(heaviest)
		})
	}, gather(p.input.Data, p.header, p.window.Data)))
	p.density.Expect(func(got []float32) verify.Result {
		cells := want()
		result := verify.ExactFunc(got, func(i int) float32 { return cells[i].density() })
		if p.stored == nil {
			return result
		}
		return result.And("the dataset's output", verify.Exact(got, p.stored[2*len(got):]))
	})
}
