// Package draft writes a first manifest for the kernels in a source file.
//
// It takes the arguments' names and types from the signatures, and guesses the sizes from the kernels' bodies. It
// never guesses a right answer. What it cannot tell is a manifest.Blank, and a manifest with one is refused.
package draft

import (
	"errors"
	"fmt"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
	"clsuite/internal/suggest"
)

// A Request says what to draft.
type Request struct {
	Name string
	// Program is the source with its includes written out, and Path is its file as the manifest names it.
	Program, Path string
	// Kernels are those to launch, in order. The default is all that the program defines.
	Kernels []string
}

// A draft is a manifest that is being put together. Its values are TOML, and its sizes are expressions.
type draft struct {
	names   manifesttext.Names
	structs manifesttext.Structs
	// words are those of the source, which a new define must not replace.
	words     map[string]bool
	undefined []string
	defines   []*setting
	params    []*setting
	buffers   []*buffer
	launches  []*launch
	// needsWholeGroups is set if a kernel has no guard for the work-items past its size.
	needsWholeGroups bool
}

// A setting is a parameter or a define.
type setting struct {
	// origin is the kernel's name for it.
	origin, name string
	// value is "" for a size, whose value depends on the dataset.
	value string
	// tuned holds the values to try for a work-group size.
	tuned string
}

// Manifest returns the draft's text.
func Manifest(r Request) (string, error) {
	d := &draft{names: manifesttext.Reserved(), words: clsource.IdentifiersOf(r.Program)}
	d.structs.Taken = d.names
	kernels, err := d.read(r.Program)
	if err == nil {
		kernels, err = choose(kernels, r.Kernels)
	}
	if err != nil {
		return "", err
	}
	for _, k := range kernels {
		d.launches = append(d.launches, &launch{kernel: k, usage: readUsage(k, d.undefined)})
	}
	d.findSizes()
	for _, l := range d.launches {
		d.planRange(l)
		d.planArguments(l)
	}
	return d.text(r), nil
}

// read finds the kernels, and the defines that they need. A macro that stands for an argument's type becomes float.
func (d *draft) read(program string) ([]kernel, error) {
	code, err := preprocess(program)
	if err != nil {
		return nil, err
	}
	kernels, types := readKernels(code), record.Values{}
	for _, name := range undefinedMacros(code) {
		define := &setting{origin: name, name: name, value: blank}
		isType := func(k kernel) bool {
			return slices.ContainsFunc(k.parameters, func(p parameter) bool { return p.typeName == name })
		}
		if slices.ContainsFunc(kernels, isType) {
			define.value, types[name] = `"float"`, "float"
		} else {
			d.undefined = append(d.undefined, name)
		}
		d.names.Take(name, "_", "")
		d.defines = append(d.defines, define)
	}
	if len(types) == 0 {
		return kernels, nil
	}
	code, err = preprocess(manifest.DefineLines(types) + program)
	return readKernels(code), err
}

// mostKernels keeps a library of unrelated kernels from becoming one benchmark.
const mostKernels = 16

func choose(kernels []kernel, wanted []string) (chosen []kernel, err error) {
	var names []string
	for _, k := range kernels {
		names = append(names, k.name)
	}
	switch {
	case kernels == nil:
		return nil, errors.New("it defines no kernel, or only one under an #if that needs a macro")
	case wanted == nil && len(kernels) > mostKernels:
		return nil, fmt.Errorf("it has %d kernels: choose among them, as in --kernel %s", len(kernels), names[0])
	case wanted == nil:
		return kernels, nil
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return nil, suggest.Unknown("kernel", name, names)
		}
		chosen = append(chosen, kernels[slices.Index(names, name)])
	}
	return chosen, nil
}

func find(settings []*setting, origin string) *setting {
	if at := slices.IndexFunc(settings, func(s *setting) bool { return s.origin == origin }); at >= 0 {
		return settings[at]
	}
	return nil
}

// param returns the manifest's name for a kernel's value, and adds the parameter if it is new.
func (d *draft) param(origin, value string) string {
	if slices.Contains(d.undefined, origin) {
		return origin
	}
	if find(d.params, origin) == nil {
		d.params = append(d.params, &setting{origin: origin, name: d.names.Take(origin, "_", ""), value: value})
	}
	return find(d.params, origin).name
}
