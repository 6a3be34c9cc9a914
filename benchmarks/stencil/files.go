package stencil

import (
	"fmt"
	"math"
	"slices"

	"clsuite/harness"
	"clsuite/harness/kit/floatfile"
)

// maxValue keeps the sum of six neighbours finite.
const maxValue = math.MaxFloat32 / 8

func read(c *harness.Case) (input, error) {
	folder := c.Folder()
	counts, err := folder.Counts("nx", "ny", "nz", "steps")
	if err != nil {
		return input{}, err
	}
	p := problem{counts[0], counts[1], counts[2], c.IntOr("steps", counts[3])}
	if err := p.withinLimits(); err != nil {
		return input{}, fmt.Errorf("%s: %w", folder.Path, err)
	}

	values, err := floatfile.Read(folder.Inputs[0], p.cells(), "the grid")
	if err != nil {
		return input{}, err
	}
	if i := slices.IndexFunc(values, func(v float32) bool { return max(v, -v) > maxValue }); i >= 0 {
		return input{}, fmt.Errorf("%s: value %d is %v, which would overflow float32", folder.Inputs[0], i, values[i])
	}
	in := input{problem: p, grid: harness.InputFrom(c, "grid", values)}
	if folder.Output != "" && p.steps == counts[3] {
		in.stored, err = floatfile.ReadCounted(folder.Output, p.cells(), "the result")
	}
	return in, err
}
