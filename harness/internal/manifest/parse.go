package manifest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
	"clsuite/harness/internal/suggest"

	"github.com/BurntSushi/toml"
)

// Names and values become parts of case ids, and so of paths under --save.
var (
	plainName  = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.+-]*$`)
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// Parse reads a manifest's text.
func Parse(text string) (*Manifest, error) {
	var m Manifest
	meta, err := toml.Decode(text, &m)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	for _, key := range meta.Undecoded() {
		if err := checkKey(reflect.TypeFor[Manifest](), key, 0); err != nil {
			return nil, err
		}
	}
	if len(m.Datasets) == 0 {
		m.Datasets = map[string]Dataset{"default": {}}
	}
	return &m, m.validate()
}

// checkKey follows a key, from its part at depth on, through the type that it is decoded into.
func checkKey(t reflect.Type, key toml.Key, depth int) error {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	switch {
	case depth == len(key):
		return nil
	case t.Kind() == reflect.Map:
		return checkKey(t.Elem(), key, depth+1)
	case t.Kind() != reflect.Struct:
		return nil
	}
	var valid []string
	for _, field := range reflect.VisibleFields(t) {
		name := field.Tag.Get("toml")
		if strings.EqualFold(name, key[depth]) {
			return checkKey(field.Type, key, depth+1)
		}
		valid = append(valid, name)
	}
	return fmt.Errorf("%s: %w", key[:depth+1], suggest.Unknown("key", key[depth], valid))
}

func (m *Manifest) validate() error {
	if len(m.Variants) == 0 {
		return errors.New("it needs a variant, such as [variants.portable]")
	}
	for _, name := range slices.Concat([]string{m.Name}, m.VariantNames(), m.DatasetNames()) {
		if !plainName.MatchString(name) {
			return fmt.Errorf("the name %q must be made of letters, digits and _ . + -", name)
		}
	}
	tables := map[string]record.Values{"params": m.Params}
	for name, variant := range m.Variants {
		if len(variant.Sources) == 0 {
			return fmt.Errorf("variants.%s.sources: it needs a .cl file", name)
		}
		tables["variants."+name+".defines"] = variant.Defines
	}
	for name, dataset := range m.Datasets {
		tables["datasets."+name+".params"] = dataset.Params
	}
	if m.Folder != nil {
		tables["folder.params"] = m.Folder.Params
	}
	for name, axis := range m.Axes {
		if len(axis.Values) == 0 {
			return fmt.Errorf("axes.%s.values: it needs a value", name)
		}
		for i, value := range axis.Values {
			tables[fmt.Sprintf("axes.%s.values[%d]", name, i)] = record.Values{name: value}
		}
	}
	for i, settings := range m.Cases {
		tables[fmt.Sprintf("cases[%d]", i)] = settings
	}
	for i, settings := range m.Edges {
		tables[fmt.Sprintf("edges[%d]", i)] = settings
	}
	for _, key := range slices.Sorted(maps.Keys(tables)) {
		if err := CheckValues(tables[key]); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return m.validateSettings()
}

// validateSettings requires cases and edges to set only parameters that exist.
func (m *Manifest) validateSettings() error {
	known := record.Values{}
	for name := range m.Datasets {
		known = known.With(m.OwnParams(name))
	}
	for _, settings := range slices.Concat(m.Cases, m.Edges) {
		for name := range settings {
			if _, ok := known[name]; !ok {
				return fmt.Errorf("cases or edges: %w", suggest.Unknown("parameter", name, known.Names()))
			}
		}
	}
	return nil
}

// CheckValues requires parameters or defines to be named like C identifiers, and to be finite
// numbers, booleans or single lines of text.
func CheckValues(values record.Values) error {
	for _, name := range values.Names() {
		if !identifier.MatchString(name) {
			return fmt.Errorf("the name %q must be made of letters, digits and _, and not start with a digit", name)
		}
		switch value := values[name].(type) {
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
	}
	return nil
}
