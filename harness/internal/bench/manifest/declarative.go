package manifest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/scalar"
	"clsuite/internal/suggest"
)

// The names that fill and expect have for an element's index, and for the value of the element
// before it.
const (
	Index    = "i"
	Previous = "previous"
)

// Declarations are what a manifest declares in place of a Go driver.
type Declarations struct {
	Buffers  map[string]Buffer `toml:"buffers"`
	Launches []Launch          `toml:"launch"`
	Work     Work              `toml:"work"`
}

// IsDeclarative reports whether the benchmark runs without a Go driver.
func (d Declarations) IsDeclarative() bool { return len(d.Buffers) > 0 || len(d.Launches) > 0 }

// BufferNames returns the buffers' names, sorted.
func (d Declarations) BufferNames() []string { return slices.Sorted(maps.Keys(d.Buffers)) }

// A Buffer is an array in device memory.
type Buffer struct {
	Type  string     `toml:"type"`
	Count Expression `toml:"count"`

	Random []Expression `toml:"random"`
	Fill   Expression   `toml:"fill"`
	File   string       `toml:"file"`

	Expect     Expression `toml:"expect"`
	ExpectFile string     `toml:"expect_file"`
	Tolerance  *Tolerance `toml:"tolerance"`
	Scratch    bool       `toml:"scratch"`
}

// HasContents reports whether the buffer starts with values, and not as poison.
func (b Buffer) HasContents() bool { return b.Random != nil || b.Fill != "" || b.File != "" }

// IsChecked reports whether the buffer has an expectation.
func (b Buffer) IsChecked() bool { return b.Expect != "" || b.ExpectFile != "" }

// A Tolerance allows |got − want| ≤ Abs + Rel·|want|.
type Tolerance struct {
	Abs Expression `toml:"abs"`
	Rel Expression `toml:"rel"`
}

// A Launch runs one kernel.
type Launch struct {
	Kernel string       `toml:"kernel"`
	Global []Expression `toml:"global"`
	Local  []Expression `toml:"local"`
	Args   []Arg        `toml:"args"`
	// Variants, if given, are the only ones that make this launch.
	Variants []string `toml:"variants"`
}

// In reports whether a variant makes the launch.
func (l Launch) In(variant, kind string) bool {
	return l.Variants == nil || slices.Contains(l.Variants, variant) || slices.Contains(l.Variants, kind)
}

// Work is what one sample must do.
type Work struct {
	Bytes Expression `toml:"bytes"`
	Flops Expression `toml:"flops"`
	Items Expression `toml:"items"`
}

// An Expression is a formula's text. It is empty where its key is absent.
type Expression string

// UnmarshalTOML also takes a plain number.
func (e *Expression) UnmarshalTOML(value any) error {
	switch value := value.(type) {
	case string:
		if strings.TrimSpace(value) == "" {
			return errors.New("the expression is empty")
		}
		*e = Expression(value)
	case int64:
		*e = Expression(record.FormatValue(value))
	case float64:
		*e = Expression(record.FormatValue(value))
		if math.IsNaN(value) || math.IsInf(value, 0) {
			*e = Expression(strings.ToLower(fmt.Sprint(value)))
		}
	default:
		return errors.New("it must be a number, or an expression in quotes")
	}
	return nil
}

// LocalMemory is the Type of an Arg whose Value is that many bytes of local memory.
const LocalMemory = "local"

// An Arg names a buffer, or else has a type and a value.
type Arg struct {
	Buffer string
	Type   string
	Value  Expression
}

// UnmarshalTOML takes "buffer" or { type = value }.
func (a *Arg) UnmarshalTOML(value any) (err error) {
	if name, ok := value.(string); ok {
		a.Buffer = name
		return nil
	}
	table, _ := value.(map[string]any)
	if len(table) != 1 {
		return errors.New(`an argument is a buffer's name in quotes, or one type with its value, as in { int = "n" }`)
	}
	name := slices.Collect(maps.Keys(table))[0]
	if a.Type, err = suggest.Match("type", name, append(scalar.Names(), LocalMemory)); err != nil {
		return err
	}
	return a.Value.UnmarshalTOML(table[name])
}

// Scope returns what every expression of a case can name.
func Scope(device record.Device, params, defines record.Values) formula.Scope {
	return formula.Scope{
		"inf": math.Inf(1), "nan": math.NaN(), "pi": math.Pi,
		"compute_units": device.ComputeUnits, "max_work_group_size": device.MaxGroupSize, "local_memory_bytes": device.LocalMemory,
	}.With(params, defines)
}
