package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clsuite/internal/format/element"
	"clsuite/internal/format/tomlfile"
	"clsuite/internal/suggest"
)

// A Launch runs one kernel, or is a loop of launches.
type Launch struct {
	Kernel string       `toml:"kernel"`
	Global []Expression `toml:"global"`
	Local  []Expression `toml:"local"`
	Offset []Expression `toml:"offset"`
	Args   Args         `toml:"args"`
	// Variants, if given, are the only ones that make this launch.
	Variants []string `toml:"variants"`

	Repeat Expression `toml:"repeat"`
	Index  string     `toml:"index"`
	Until  Expression `toml:"until"`
	Swap   [][]string `toml:"swap"`
	Clear  []string   `toml:"clear"`
	Do     []Launch   `toml:"do"`
}

// IsLoop reports whether the launch has any of a loop's keys.
func (l Launch) IsLoop() bool {
	return l.Repeat != "" || l.Index != "" || l.Until != "" || l.Swap != nil || l.Clear != nil || l.Do != nil
}

// IndexName returns what the launches in a loop call the number of the pass.
func (l Launch) IndexName() string { return cmp.Or(l.Index, "step") }

// In reports whether a variant makes the launch, or any of the loop's.
func (l Launch) In(variant, kind string) bool {
	listed := l.Variants == nil || slices.Contains(l.Variants, variant) || slices.Contains(l.Variants, kind)
	return listed && (l.Do == nil || slices.ContainsFunc(l.Do, func(inner Launch) bool { return inner.In(variant, kind) }))
}

// LaunchesOf returns the launches that a variant makes, with each loop before those that it holds.
func (m *Manifest) LaunchesOf(variant string) []Launch {
	return flatten(m.Launches, func(l Launch) bool { return l.In(variant, m.Kind(variant)) })
}

func flatten(launches []Launch, keep func(Launch) bool) (all []Launch) {
	for _, l := range launches {
		if keep(l) {
			all = append(append(all, l), flatten(l.Do, keep)...)
		}
	}
	return all
}

// Uses reports whether any of a variant's launches or loops names a buffer.
func (m *Manifest) Uses(variant, buffer string) bool {
	return slices.ContainsFunc(m.LaunchesOf(variant), func(l Launch) bool {
		names := slices.Concat(slices.Concat(l.Swap...), l.Clear, word.FindAllString(string(l.Until), -1))
		return slices.Contains(names, buffer) || slices.ContainsFunc(l.Args, func(a Arg) bool { return a.Buffer == buffer })
	})
}

// The types of an Arg that are no types of OpenCL's. The Value of LocalMemory is a number of bytes.
const (
	LocalMemory = "local"
	StructType  = "struct"
	SamplerType = "sampler"
	// SubBuffer has a Buffer, and as Values its offset and its size in bytes.
	SubBuffer   = "sub_buffer"
	NullPointer = "null"
)

func specialTypes() []string {
	return []string{LocalMemory, StructType, SamplerType, SubBuffer, NullPointer}
}

// Args are a launch's arguments: in the kernel's order or, if they have names, in the order of those.
type Args []Arg

// UnmarshalTOML takes a list, or a table whose keys are the names of the kernel's parameters.
func (a *Args) UnmarshalTOML(value any) error {
	list, isList := asList(value)
	table, isTable := value.(map[string]any)
	if !isList && !isTable {
		return errors.New(`it must be a list, as in ["x", { int = "n" }], ` +
			`or a table of the kernel's parameters, as in { input = "x", count = { int = "n" } }`)
	}
	*a = make(Args, len(list)+len(table))
	for i, name := range slices.Sorted(maps.Keys(table)) {
		if err := checkValue(name, true); err != nil {
			return err
		}
		(*a)[i].Name, list = name, append(list, table[name])
	}
	for i, item := range list {
		if err := (*a)[i].UnmarshalTOML(item); err != nil {
			return tomlfile.InnerError{Part: a.Key(i), Err: err}
		}
	}
	return nil
}

// Key returns where an argument stands under args: its name, or else its index.
func (a *Args) Key(i int) any {
	if name := (*a)[i].Name; name != "" {
		return name
	}
	return i
}

// asList also takes an array of tables, for which the TOML library has a type of its own.
func asList(value any) (list []any, isList bool) {
	tables, ofTables := value.([]map[string]any)
	for _, table := range tables {
		list = append(list, table)
	}
	if !ofTables {
		list, isList = value.([]any)
	}
	return list, isList || ofTables
}

// An Arg names a buffer, or else has a type and one kind of value.
type Arg struct {
	// Name is that of the kernel's parameter, or "" for an argument that goes by its position.
	Name   string
	Buffer string
	Type   string
	Value  Expression
	// Values are the components of a vector or a struct, or in a struct those of an array.
	Values  []Expression
	Fields  []Arg
	Sampler Sampler
}

// A Sampler has the names of its modes.
type Sampler struct {
	Address, Filter string
	Normalized      bool
}

// String is what a source's hash takes of an argument. For a buffer or a scalar it must never change.
func (a Arg) String() string {
	if name := a.Name; name != "" {
		a.Name = ""
		return name + "=" + a.String()
	}
	if a.Type == SubBuffer {
		return fmt.Sprintf("{%s %q}", a.Buffer, a.Values)
	}
	if a.Buffer != "" || a.Value != "" {
		return fmt.Sprintf("{%s %s %s}", a.Buffer, a.Type, a.Value)
	}
	return fmt.Sprintf("{%s %q %v %v}", a.Type, a.Values, a.Fields, a.Sampler)
}

// UnmarshalTOML takes "buffer" or { type = value }.
func (a *Arg) UnmarshalTOML(value any) error {
	if name, ok := value.(string); ok {
		a.Buffer = name
		return nil
	}
	table, _ := value.(map[string]any)
	if a.Type = strings.Join(slices.Collect(maps.Keys(table)), ""); len(table) != 1 || a.Type == "" {
		return errors.New(`an argument is a buffer's name in quotes, or one type with its value, as in { int = "n" }`)
	}
	value = table[a.Type]
	if t, err := element.Named(a.Type); err == nil {
		a.Type = t.Name
	} else if name, err := suggest.Match("type", a.Type, specialTypes()); err == nil {
		a.Type = name
	}
	list, isList := value.([]any)
	switch {
	case a.Type == SamplerType:
		return a.Sampler.fill(value)
	case a.Type == SubBuffer:
		return a.fillSubBuffer(value)
	case a.Type == NullPointer && value != true:
		return errors.New("a null pointer is written as { null = true }")
	case a.Type == NullPointer:
		return nil
	case a.Type == StructType:
		return a.fillFields(value)
	case !isList || len(list) == 0 || a.Type == LocalMemory:
		return a.Value.UnmarshalTOML(value)
	}
	a.Values = make([]Expression, len(list))
	for i := range list {
		if err := a.Values[i].UnmarshalTOML(list[i]); err != nil {
			return fmt.Errorf("value %d of the %s: %w", i+1, a.Type, err)
		}
	}
	return nil
}

func (a *Arg) fillFields(value any) error {
	mistake := errors.New(`a struct is a list of fields, each one type with its value, as in { struct = [{ int = "n" }, { float = 2.5 }] }`)
	list, _ := asList(value)
	if len(list) == 0 {
		return mistake
	}
	a.Fields = make([]Arg, len(list))
	for i := range list {
		field := &a.Fields[i]
		if table, _ := list[i].(map[string]any); len(table) != 1 {
			return mistake
		}
		if err := field.UnmarshalTOML(list[i]); err != nil {
			return fmt.Errorf("field %d: %w", i+1, err)
		}
		if field.Type != StructType && slices.Contains(specialTypes(), field.Type) {
			return mistake
		}
	}
	return nil
}

func (a *Arg) fillSubBuffer(value any) error {
	table, _ := value.(map[string]any)
	given := map[string]any{}
	for _, spelt := range slices.Sorted(maps.Keys(table)) {
		name, err := suggest.Match("key", spelt, []string{"of", "offset", "bytes"})
		if err != nil {
			return err
		}
		given[name] = table[spelt]
	}
	a.Buffer, _ = given["of"].(string)
	a.Values = make([]Expression, 2)
	if a.Buffer == "" || cmp.Or(a.Values[0].UnmarshalTOML(given["offset"]), a.Values[1].UnmarshalTOML(given["bytes"])) != nil {
		return errors.New(`a sub-buffer is written as in { sub_buffer = { of = "x", offset = 1024, bytes = "4 * n" } }`)
	}
	return nil
}

func (s *Sampler) fill(value any) error {
	mistake := errors.New(`a sampler is written as in { sampler = { address = "clamp_to_edge", filter = "linear", normalized = false } }`)
	table, ok := value.(map[string]any)
	for _, spelt := range slices.Sorted(maps.Keys(table)) {
		name, err := suggest.Match("key", spelt, []string{"address", "filter", "normalized"})
		switch {
		case err != nil:
			return err
		case !ok:
		case name == "address":
			s.Address, ok = table[spelt].(string)
		case name == "filter":
			s.Filter, ok = table[spelt].(string)
		default:
			s.Normalized, ok = table[spelt].(bool)
		}
	}
	if !ok {
		return mistake
	}
	return nil
}
