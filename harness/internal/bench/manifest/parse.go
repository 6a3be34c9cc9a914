package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/tomlfile"
	"clsuite/internal/suggest"
)

const maxVariants = 256

// MaxCases is the most cases that a manifest may list, or a command select.
const MaxCases = 10_000

// Names and values become parts of case ids, and so of paths under --save.
var (
	plainName  = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.+-]*$`)
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// Parse reads a manifest, and finds the mistakes that show without running it.
func Parse(file tomlfile.File) (*Manifest, error) {
	m := &Manifest{Origin: file, Revision: 1}
	if err := cmp.Or(checkFilledIn(file), file.Decode(m)); err != nil {
		return nil, err
	}
	if len(m.Datasets) == 0 {
		m.Datasets = map[string]Dataset{"default": {}}
	}
	if len(m.Variants) > maxVariants {
		return nil, file.Errorf(key{"variants"}, "past the limit of %d variants", maxVariants)
	}
	v := &validator{Manifest: m}
	v.require(m.Revision >= 1, key{"revision"}, "must be 1 or more")
	v.names()
	v.parameters()
	for _, name := range m.VariantNames() {
		v.variant(name)
	}
	if m.IsDeclarative() {
		v.declarations()
	} else {
		v.require(m.Reference == "", key{"reference"}, "a Go driver has its own reference: this key needs buffers and launches")
		v.require(m.Script == nil, key{"script"}, "a Go driver has its own reference: this key needs buffers and launches")
		v.require(m.Recording == nil, key{"recording"}, "a Go driver has its own reference: this key needs buffers and launches")
		v.require(m.Structs == nil, key{"structs"}, "a Go driver has its own types: this key needs buffers and launches")
	}
	if v.err != nil {
		return nil, v.err
	}
	return m, nil
}

type key = tomlfile.Key

// A validator keeps the first mistake that it finds in a manifest.
type validator struct {
	*Manifest
	// known has each parameter that some dataset has.
	known record.Values
	err   error
}

func (v *validator) require(ok bool, at key, format string, args ...any) {
	if !ok && v.err == nil {
		v.err = v.Origin.Errorf(at, format, args...)
	}
}

func (v *validator) check(at key, err error) { v.require(err == nil, at, "%w", err) }

func (v *validator) among(at key, kind, name string, valid []string) {
	if v.err == nil && !slices.Contains(valid, name) {
		v.check(at, suggest.Unknown(kind, name, valid))
	}
}

// expression returns the names that an expression reads.
func (v *validator) expression(at key, text Expression, scope formula.Scope) []string {
	if text == "" || v.err != nil {
		return nil
	}
	used, err := formula.Uses(string(text), scope)
	v.check(at, err)
	return used
}

func (v *validator) names() {
	plain := func(at key, name string) {
		v.require(plainName.MatchString(name), at, "the name %q must be made of letters, digits and _ . + -", name)
	}
	v.require(v.Name != "", nil, `it needs a name, such as name = "saxpy"`)
	plain(key{"name"}, v.Name)
	v.require(len(v.Variants) > 0, nil, "it needs a variant, such as [variants.portable]")
	kinds := v.kinds()
	for _, name := range v.VariantNames() {
		plain(key{"variants", name}, name)
		v.among(key{"variants", name, "kind"}, "kind", v.Kind(name), kinds)
	}
	for _, name := range v.DatasetNames() {
		plain(key{"datasets", name}, name)
	}
}

func (v *validator) values(at key, values record.Values) {
	for _, name := range values.Names() {
		v.check(at.At(name), checkValue(name, values[name]))
	}
}

func (v *validator) choices(at key, name string, values []any) {
	v.require(len(values) > 0, at, "it needs a value")
	for _, value := range values {
		v.check(at, checkValue(name, value))
	}
}

func (v *validator) parameters() {
	v.known = v.Params.With()
	v.values(key{"params"}, v.Params)
	for _, name := range v.DatasetNames() {
		v.values(key{"datasets", name, "params"}, v.Datasets[name].Params)
		maps.Copy(v.known, v.Datasets[name].Params)
	}
	if v.Folder != nil {
		v.values(key{"folder", "params"}, v.Folder.Params)
		maps.Copy(v.known, v.Folder.Params)
	}
	for _, name := range v.AxisNames() {
		v.choices(key{"axes", name, "values"}, name, v.Axes[name].Values)
		v.fitForID(key{"axes", name, "values"}, v.Axes[name].Values...)
		v.known[name] = nil
	}
	v.Cases, v.Edges = v.settings("cases", v.Cases), v.settings("edges", v.Edges)
	if v.Pieces != nil {
		v.among(key{"pieces", "count"}, "parameter", v.Pieces.Count, v.known.Names())
		v.among(key{"pieces", "select"}, "parameter", v.Pieces.Select, v.known.Names())
	}
	v.derived()
}

// settings writes out the entries that have lists of values, which stand for every combination.
func (v *validator) settings(list string, entries []record.Values) []record.Values {
	names, settings := v.known.Names(), entries[:0:0]
	for i, entry := range entries {
		combinations := []record.Values{{}}
		for _, name := range entry.Names() {
			at := key{list, i, name}
			values, isList := entry[name].([]any)
			if !isList {
				values = []any{entry[name]}
			}
			v.choices(at, name, values)
			v.among(at, "parameter", name, names)
			v.fitForID(at, values...)
			count := len(settings) + len(combinations)*len(values)
			if v.require(count <= MaxCases, at, "past the limit of %d cases", MaxCases); v.err != nil {
				return nil
			}
			combinations = record.Crossed(combinations, name, values)
		}
		settings = append(settings, combinations...)
	}
	return settings
}

// fitForID refuses the characters that divide an id, which could then not be read back.
func (v *validator) fitForID(at key, values ...any) {
	for _, value := range values {
		text, _ := value.(string)
		v.require(!strings.ContainsAny(text, `,/\`), at, "%q must not hold a comma or a slash, because it becomes part of a case's id", text)
	}
}

func (v *validator) variant(name string) {
	variant, at := v.Variants[name], key{"variants", name}
	v.require(len(variant.Sources) > 0 || variant.SPIRV != "", at.At("sources"), "it needs a .cl file")
	v.require(len(variant.Sources) == 0 || variant.SPIRV == "", at.At("spirv"), "give only one of sources and spirv")
	v.require(!strings.ContainsRune(variant.BuildOptions, 0), at.At("build_options"), "it must not hold a NUL")
	v.values(at.At("defines"), variant.Defines)
	scope := baseScope(record.Device{}, v.known, variant.Defines)
	for _, define := range slices.Sorted(maps.Keys(variant.Tune.Values)) {
		v.choices(at.At("tune", "values", define), define, variant.Tune.Values[define])
		scope[define] = nil
	}
	for i, constraint := range variant.Tune.Constraints {
		v.expression(at.At("tune", "constraints", i), constraint, scope)
	}
}

// CheckValues requires parameters or defines to be named like C identifiers, and to be finite
// numbers, booleans or single lines of text.
func CheckValues(values record.Values) error {
	for _, name := range values.Names() {
		if err := checkValue(name, values[name]); err != nil {
			return err
		}
	}
	return nil
}

func checkValue(name string, value any) error {
	if !identifier.MatchString(name) {
		return fmt.Errorf("the name %q must be made of letters, digits and _, and not start with a digit", name)
	}
	switch value := value.(type) {
	case int64, bool:
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Errorf("%s must be a finite number", name)
		}
	case string:
		if strings.ContainsAny(value, "\r\n\x00") {
			return fmt.Errorf("%s must be one line", name)
		}
	default:
		return fmt.Errorf("%s must be a number, a string or a boolean", name)
	}
	return nil
}
