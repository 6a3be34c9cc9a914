// Package plan turns what the user asked for into a list of cases.
package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/record"
)

// A Breadth says which settings of the parameters a benchmark is run with.
type Breadth int

const (
	// Representative is the few cases that the manifest lists for a plain run.
	Representative Breadth = iota
	// Full is every combination of the axes.
	Full
	// Edges is the plain case and the manifest's edge cases.
	Edges
	// Thorough is Representative and Edges, and each value of each axis once.
	Thorough
	// Plain is the dataset as it stands.
	Plain
)

// A Selection is what the user asked for.
type Selection struct {
	// Names are benchmarks' names or folders, or cases' ids.
	Names []string
	All   bool
	// Variant is a list of names with commas between them, "all", or "" for the device's default.
	Variant string
	// VariantUnasked marks a Variant that is the command's default, over which an id's own prevails.
	VariantUnasked bool
	// PortableBuiltins narrows "all" to portable for the built-in benchmarks.
	PortableBuiltins bool
	// Dataset is a name, a path, or "" for the default.
	Dataset string
	// PreferSmall makes small the default dataset of the benchmarks that have one.
	PreferSmall bool
	Breadth     Breadth
	// Params are "K=V[,V…]". Keep and Skip are patterns of ids.
	Params, Keep, Skip []string
	Defines            record.Values
	// Tune, if set, gives a case its tuned defines. The plan uses it to find the tiles that those make.
	Tune func(*Case)

	// fromID marks Params as an id's, in which a float always looks like one.
	fromID bool
}

// A Case is ready to be run.
type Case struct {
	// Case holds the names, the parameters and the defines, and nothing measured.
	record.Case
	Of     *manifest.Benchmark
	Source manifest.Source
	// ReferenceSource is that of the manifest's reference variant, if it has one.
	ReferenceSource manifest.Source
	// ReferenceDevice is where that runs, or nil for the case's own device.
	ReferenceDevice *record.Device
	// Folder is the dataset's folder, or "" for generated data.
	Folder string
	// Set is the dataset if it is one of Parboil's. Whoever fetches it fills in Folder.
	Set *catalogue.Set
	// Pinned names the defines that the user set.
	Pinned []string
	// Lacking is an extension that the case needs and the device does not have, or "".
	Lacking string
	// Worker is the program that has the case's driver, or "" for this one.
	Worker string
	// DriverFailure says why the case's host driver could not be built, or is "".
	DriverFailure string
	// ByID marks a case that the user named in full.
	ByID bool
	// Trial marks a size that was made up, and that the manifest may not allow.
	Trial bool
}

// absent marks a choice that one benchmark does not offer. --all leaves that benchmark out.
type absent struct{ error }

// Cases lists the cases that s selects on a device.
func (s Selection) Cases(library *manifest.Library, device record.Device) ([]Case, error) {
	if !s.All && slices.ContainsFunc(s.Names, isID) {
		return s.casesWithIDs(library, device)
	}
	benchmarks, err := s.Benchmarks(library)
	if err != nil {
		return nil, err
	}
	sweeps, err := parseSweeps(s.Params)
	if err != nil {
		return nil, err
	}
	for _, b := range benchmarks {
		if err := b.CheckRevision(); err != nil {
			return nil, err
		}
	}
	var cases []Case
	var absences []error
	for _, b := range benchmarks {
		more, err := s.casesOf(b, sweeps, device)
		if err != nil {
			err = fmt.Errorf("%s: %w", b.Name, err)
			if !s.All || !errors.As(err, new(absent)) {
				return nil, err
			}
			absences = append(absences, err)
		}
		if cases = append(cases, more...); len(cases) > manifest.MaxCases {
			return nil, errTooMany
		}
	}
	if len(cases) == 0 && len(absences) > 0 {
		return nil, absences[0]
	}
	if err := cmp.Or(s.checkVariantsExist(benchmarks), sweeps.allUsed(cases)); err != nil {
		return nil, err
	}
	return filter(cases, s.Keep, s.Skip)
}

// Benchmarks returns the benchmarks that s names, each once.
func (s Selection) Benchmarks(library *manifest.Library) ([]*manifest.Benchmark, error) {
	switch {
	case s.All && len(s.Names) > 0:
		return nil, errors.New("give benchmarks' names or --all, not both")
	case s.All:
		return library.All(), nil
	case len(s.Names) == 0:
		return nil, errors.New(`name a benchmark, or give --all; "suite list" shows them`)
	}
	var benchmarks []*manifest.Benchmark
	for _, name := range s.Names {
		b, err := library.Find(name)
		if err != nil {
			return nil, err
		}
		twin := slices.IndexFunc(benchmarks, func(other *manifest.Benchmark) bool { return other.Name == b.Name })
		if twin < 0 {
			benchmarks = append(benchmarks, b)
		} else if benchmarks[twin].Dir != b.Dir {
			return nil, fmt.Errorf("%s and %s are both named %q", benchmarks[twin].File(), b.File(), b.Name)
		}
	}
	return benchmarks, nil
}

func (s Selection) casesOf(b *manifest.Benchmark, sweeps sweeps, device record.Device) ([]Case, error) {
	variants, err := s.variants(b, device)
	if err != nil {
		return nil, absent{err}
	}
	data, err := s.dataset(b)
	if err != nil {
		return nil, err
	}
	settings, err := s.settings(b, data, sweeps, device)
	if err != nil {
		return nil, err
	}
	freeSize := s.makesUpSizes(b, data.own, sweeps)
	if freeSize && device.Simulated() && s.Dataset == "" {
		settings = shrunk(settings, data.own)
	}
	var cases []Case
	for _, variant := range variants {
		source, err := b.Source(variant)
		if err != nil {
			return nil, err
		}
		first := len(cases)
		for _, overrides := range settings {
			c, err := s.newCase(b, variant, source, data, overrides, device)
			if err != nil {
				return nil, err
			}
			c.Boundary = s.isEdge(b, data.own, overrides)
			cases = append(cases, c)
		}
		if !freeSize {
			cases[first].Notes = s.untriedBoundaries(b, data, sweeps)
			continue
		}
		for _, overrides := range s.trials(&cases[first], data.own, settings, device) {
			// A made-up size from which no parameters can be derived is no case.
			if trial, err := s.newCase(b, variant, source, data, overrides, device); err == nil {
				trial.Trial, trial.Boundary = true, true
				cases = append(cases, trial)
			}
		}
	}
	var reference manifest.Source
	if b.Reference != "" {
		reference, err = b.Source(b.Reference)
	}
	for i := 0; i < len(cases) && err == nil; i++ {
		c := &cases[i]
		c.ReferenceSource = reference
		err = cmp.Or(b.CheckShadows(c.Variant, c.Params, c.Defines), c.FollowDefines())
	}
	return cases, err
}

// FollowDefines takes into the case's programs the headers that its parameters and defines name.
func (c *Case) FollowDefines() error {
	if !c.Source.IncludesMacro && !c.ReferenceSource.IncludesMacro {
		return nil
	}
	source, err := c.Of.SourceFor(c.Variant, c.Params, c.Defines)
	if err != nil {
		return err
	}
	if c.Source, c.SourceSHA256 = source, source.SHA256; c.Of.Reference != "" {
		c.ReferenceSource, err = c.Of.SourceFor(c.Of.Reference, c.Params, c.Defines)
	}
	return err
}

func (s Selection) newCase(
	b *manifest.Benchmark, variant string, source manifest.Source, data dataset, overrides record.Values, device record.Device,
) (Case, error) {
	params, err := b.WithDerived(data.own.With(overrides))
	c := Case{Of: b, Source: source, Folder: data.folder, Set: data.set, Pinned: s.Defines.Names(), Case: record.Case{
		ID:        b.Name + "/" + variant + "/" + data.name,
		Benchmark: b.Name, BenchmarkPath: b.Dir, Variant: variant, Dataset: data.name, DatasetPath: data.givenPath,
		Params: params, Overrides: overrides,
		Defines: b.Variants[variant].Defines.With(s.Defines), SourceSHA256: source.SHA256, Recording: b.Recording,
	}}
	if len(overrides) > 0 {
		c.ID += "/" + overrides.String()
	}
	c.Lacking = lacking(b, variant, c.Params, device)
	return c, err
}

// lacking returns an extension that a variant needs with these parameters and the device does not have, or "".
func lacking(b *manifest.Benchmark, variant string, params record.Values, device record.Device) (missing string) {
	needs := slices.Clone(b.Variants[variant].Requires)
	for _, name := range b.AxisNames() {
		needs = append(needs, b.Axes[name].Requires[record.FormatValue(params[name])])
	}
	for _, extension := range needs {
		if extension != "" && !device.Has(extension) {
			missing = extension
		}
	}
	return missing
}
