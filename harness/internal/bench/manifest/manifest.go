// Package manifest reads benchmark.toml, finds benchmarks, and gathers their kernel sources.
package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/internal/format/tomlfile"
)

// FileName is what makes a folder a benchmark.
const FileName = "benchmark.toml"

// A Manifest is the contents of a benchmark.toml.
type Manifest struct {
	Name        string `toml:"name"`
	Description string `toml:"description"`
	// Tolerance states how a driver's check derives the error it allows.
	Tolerance string `toml:"tolerance"`
	// Revision numbers the interface between the host driver and the kernels: their names, arguments
	// and defines. It goes up when the host driver can no longer run the kernels that it ran before.
	Revision int `toml:"revision"`

	// Params are the defaults that all generated datasets share.
	Params record.Values `toml:"params"`
	// Derived are the parameters that each case computes from its others.
	Derived map[string]Expression `toml:"derived"`
	// Cases are the few settings that a run without --full measures. None means one plain case.
	Cases []record.Values `toml:"cases"`
	// Edges are edge cases of the small dataset, for "suite check".
	Edges []record.Values `toml:"edges"`
	// Pieces is present if a case consists of independent pieces.
	Pieces *Pieces `toml:"pieces"`
	// SkipUninitialisedCheck keeps Oclgrind from looking for uninitialised values.
	SkipUninitialisedCheck bool `toml:"skip_uninitialised_check"`

	Variants map[string]Variant `toml:"variants"`
	Datasets map[string]Dataset `toml:"datasets"`
	// Folder is present if the driver reads folders in Parboil's layout, and holds their parameters.
	Folder *Dataset        `toml:"folder"`
	Axes   map[string]Axis `toml:"axes"`

	Declarations

	// Origin is the text that all of this was read from.
	Origin tomlfile.File `toml:"-"`

	// derivedInOrder names each of Derived after those that it reads.
	derivedInOrder []string
}

// Pieces names the parameters by which a case can be taken apart.
type Pieces struct {
	// Count is the parameter that holds the number of pieces.
	Count string `toml:"count"`
	// Select is the parameter that picks one piece, where 1 is the smallest and 0 stands for them all.
	Select string `toml:"select"`
}

// A Variant is one implementation of the benchmark.
type Variant struct {
	// Kind names the launches that a host driver makes for it. It defaults to the variant's name.
	Kind    string   `toml:"kind"`
	Sources []string `toml:"sources"`
	// SPIRV is a module's file, in place of Sources.
	SPIRV        string        `toml:"spirv"`
	BuildOptions string        `toml:"build_options"`
	Defines      record.Values `toml:"defines"`
	Requires     []string      `toml:"requires"`
	Tune         Space         `toml:"tune"`
}

// A Space holds the values of defines that tuning tries, and the expressions they must satisfy.
type Space struct {
	Values      map[string][]any `toml:"values"`
	Constraints []Expression     `toml:"constraints"`
}

// A Dataset is a named set of parameters.
type Dataset struct {
	Params record.Values `toml:"params"`
}

// An Axis is a parameter with listed values. The first is its default.
type Axis struct {
	Values []any `toml:"values"`
	// Requires maps a value to the extension that it needs.
	Requires map[string]string `toml:"requires"`
	// Generated marks an axis that steers the generator, and so means nothing for a folder.
	Generated bool `toml:"generated"`
}

// VariantNames returns the variants' names, sorted.
func (m *Manifest) VariantNames() []string { return slices.Sorted(maps.Keys(m.Variants)) }

// DatasetNames returns the generated datasets' names, sorted.
func (m *Manifest) DatasetNames() []string { return slices.Sorted(maps.Keys(m.Datasets)) }

// AxisNames returns the axes' names, sorted.
func (m *Manifest) AxisNames() []string { return slices.Sorted(maps.Keys(m.Axes)) }

// Kind returns a variant's kind.
func (m *Manifest) Kind(variant string) string { return cmp.Or(m.Variants[variant].Kind, variant) }

// standardKinds returns the kinds that the built-in host drivers tell apart.
func standardKinds() []string { return []string{"gpu", "cpu", "portable"} }

// kinds returns the valid kinds: the standard ones, and each variant that is a kind of its own.
func (m *Manifest) kinds() []string {
	return append(standardKinds(), slices.DeleteFunc(m.VariantNames(), func(name string) bool { return m.Kind(name) != name })...)
}

// KindHint returns a line for the message of a failed variant that may be a copy of gpu or cpu
// without its kind, and else "". A host driver gives such a copy the wrong launches.
func (m *Manifest) KindHint(variant string) string {
	if m.IsDeclarative() || m.Variants[variant].Kind != "" || slices.Contains(standardKinds(), variant) {
		return ""
	}
	var settings []string
	for _, kind := range []string{"gpu", "cpu"} {
		if _, ok := m.Variants[kind]; ok {
			settings = append(settings, fmt.Sprintf("kind = %q", kind))
		}
	}
	if settings == nil {
		return ""
	}
	return fmt.Sprintf("\nThe host driver picks launches by a variant's kind. If %s is a copy, it needs %s in %s.", variant, strings.Join(settings, " or "), FileName)
}

// DefaultVariant returns the variant for a type of device, else the portable one, else the first
// that is not the reference. A variant with that name comes before one of that kind.
func (m *Manifest) DefaultVariant(deviceType string) string {
	names := m.VariantNames()
	for _, wanted := range []string{deviceType, "portable"} {
		if _, ok := m.Variants[wanted]; ok {
			return wanted
		}
		if at := slices.IndexFunc(names, func(name string) bool { return m.Kind(name) == wanted }); at >= 0 {
			return names[at]
		}
	}
	return names[max(0, slices.IndexFunc(names, func(name string) bool { return name != m.Reference }))]
}

// OwnParams returns the parameters of a generated dataset, or of a folder if dataset is "".
func (m *Manifest) OwnParams(dataset string) record.Values {
	defaults := record.Values{}
	for name, axis := range m.Axes {
		if dataset != "" || !axis.Generated {
			defaults[name] = axis.Values[0]
		}
	}
	if dataset == "" {
		return defaults.With(m.Folder.Params)
	}
	return defaults.With(m.Params, m.Datasets[dataset].Params)
}
