package plan

import (
	"cmp"
	"maps"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

// Again plans a recorded case anew, with the manifest and the kernels of a benchmark's name or folder.
func Again(
	library *manifest.Library, device record.Device, benchmark string, was *record.Case, defines record.Values,
) (Case, error) {
	s := Selection{
		Names:   []string{benchmark},
		Variant: was.Variant, Dataset: cmp.Or(was.DatasetPath, was.Dataset), Breadth: Plain, Defines: defines, fromID: true,
	}
	_, _, _, s.Params = record.SplitID(was.ID)
	cases, err := s.Cases(library, device)
	if err != nil {
		return Case{}, err
	}
	cases[0].Boundary = was.Boundary
	return cases[0], nil
}

// Portable returns the case with the benchmark's portable variant, if that is another one.
func (c Case) Portable(device record.Device, defines record.Values) (Case, bool) {
	const variant = "portable"
	if _, offered := c.Of.Variants[variant]; !offered || c.Variant == variant {
		return Case{}, false
	}
	portable, err := c.inVariant(variant, device, defines)
	portable.AdoptWarnings(&c.Case)
	return portable, err == nil
}

// IsShipped reports whether the case is a built-in variant with its own sources and defines.
func (c Case) IsShipped() bool {
	return c.Source.Builtin && maps.Equal(c.Defines, c.Of.Variants[c.Variant].Defines)
}

func (c Case) inVariant(variant string, device record.Device, defines record.Values) (Case, error) {
	source, err := c.Of.SourceFor(variant, c.Params, defines)
	data := dataset{name: c.Dataset, givenPath: c.DatasetPath, folder: c.Folder, set: c.Set, own: c.Params}
	other, paramsErr := Selection{Defines: defines}.newCase(c.Of, variant, source, data, c.Overrides, device)
	other.Worker, other.Trial, other.Boundary = c.Worker, c.Trial, c.Boundary
	other.ReferenceSource, other.ReferenceDevice = c.ReferenceSource, c.ReferenceDevice
	return other, cmp.Or(err, paramsErr)
}

// Checks returns the cases that "suite check" tries for c's variant, with the user's defines and tuned ones.
func (c Case) Checks(device record.Device, defines, tuned record.Values) ([]Case, error) {
	s := Selection{Variant: c.Variant, PreferSmall: true, Breadth: Thorough, Defines: defines}
	s.Tune = func(check *Case) { check.Defines = check.Defines.With(tuned) }
	checks, err := s.casesOf(c.Of, nil, device)
	for i := range checks {
		s.Tune(&checks[i])
		checks[i].Worker, checks[i].ReferenceDevice = c.Worker, c.ReferenceDevice
	}
	return checks, err
}
