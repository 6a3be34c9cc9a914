package plan

import (
	"cmp"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

// Again plans a recorded case anew, with today's manifest and kernels.
func Again(library *manifest.Library, device record.Device, was *record.Case, defines record.Values) (Case, error) {
	s := Selection{
		Names:   []string{cmp.Or(was.BenchmarkPath, was.Benchmark)},
		Variant: was.Variant, Dataset: cmp.Or(was.DatasetPath, was.Dataset), Breadth: plain, Defines: defines,
	}
	_, _, _, s.Params = record.SplitID(was.ID)
	cases, err := s.Cases(library, device)
	if err != nil {
		return Case{}, err
	}
	return cases[0], nil
}
