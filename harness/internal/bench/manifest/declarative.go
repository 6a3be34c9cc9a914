package manifest

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/formula"
	"clsuite/harness/internal/record"
)

// The names that fill and expect have for an element's index, for the value of the element before it,
// and for the component of a vector or a struct.
const (
	Index    = "i"
	Previous = "previous"
	Lane     = formula.Lane
	// Channel is the last of an image's Coordinates.
	Channel = "channel"
)

// Declarations are what a manifest declares in place of a Go driver.
type Declarations struct {
	// Reference is the variant whose outputs are the right answer for the buffers with ExpectReference.
	Reference string `toml:"reference"`
	// Script is the command that makes the buffers with FillScript or ExpectScript. Only Benchmark.ScriptOnDisk is run.
	Script []string `toml:"script"`
	// Recording is present if the expected files hold what a program's own launch gave.
	Recording *record.Recording `toml:"recording"`
	// Structs holds each struct's fields, as C declares them.
	Structs  map[string][]string `toml:"structs"`
	Buffers  map[string]Buffer   `toml:"buffers"`
	Launches []Launch            `toml:"launch"`
	Work     Work                `toml:"work"`
}

// IsDeclarative reports whether the benchmark runs without a Go driver.
func (d Declarations) IsDeclarative() bool { return len(d.Buffers) > 0 || len(d.Launches) > 0 }

// BufferNames returns the buffers' names, sorted.
func (d Declarations) BufferNames() []string { return slices.Sorted(maps.Keys(d.Buffers)) }

// A Buffer is an array in device memory.
type Buffer struct {
	Type  string       `toml:"type"`
	Count Expression   `toml:"count"`
	Shape []Expression `toml:"shape"`
	Image *Image       `toml:"image"`

	Random     []Expression `toml:"random"`
	Fill       Elements     `toml:"fill"`
	File       string       `toml:"file"`
	FillScript bool         `toml:"fill_script"`

	Expect          Elements   `toml:"expect"`
	ExpectFile      string     `toml:"expect_file"`
	ExpectReference bool       `toml:"expect_reference"`
	ExpectScript    bool       `toml:"expect_script"`
	Tolerance       *Tolerance `toml:"tolerance"`
	Scratch         bool       `toml:"scratch"`
}

// HasContents reports whether the buffer starts with values, and not as poison.
func (b Buffer) HasContents() bool {
	return b.Random != nil || b.Fill != "" || b.File != "" || b.FillScript
}

// IsChecked reports whether the buffer has an expectation.
func (b Buffer) IsChecked() bool {
	return b.Expect != "" || b.ExpectFile != "" || b.ExpectReference || b.ExpectScript
}

// Coordinates returns the names that fill and expect have for an element's place, outermost first.
func (b Buffer) Coordinates() []string {
	names := []string{"slice", "row", "column", Channel}
	switch {
	case b.Image != nil && b.Image.Depth != "":
		return names
	case b.Image != nil && b.Image.Height != "":
		return names[1:]
	case b.Image != nil:
		return names[2:]
	}
	return names[max(0, maxDimensions-len(b.Shape)):maxDimensions]
}

var word = regexp.MustCompile(`\b[A-Za-z_]\w*`)

// Words returns every word in the buffer's expressions, and so at least the names that they read.
func (b Buffer) Words() []string {
	texts := slices.Concat([]Expression{b.Count, Expression(b.Fill), Expression(b.Expect)}, b.Shape, b.Random)
	if b.Image != nil {
		texts = append(texts, b.Image.Width, b.Image.Height, b.Image.Depth)
	}
	if b.Tolerance != nil {
		texts = append(texts, b.Tolerance.Abs, b.Tolerance.Rel)
	}
	return word.FindAllString(fmt.Sprint(texts), -1)
}

// An Image makes kernels take a buffer as an image of as many dimensions as it has sizes.
type Image struct {
	Width      Expression `toml:"width"`
	Height     Expression `toml:"height"`
	Depth      Expression `toml:"depth"`
	Channels   string     `toml:"channels"`
	Normalized bool       `toml:"normalized"`
	// Buffer makes an image of one dimension an image1d_buffer_t.
	Buffer bool `toml:"buffer"`
}

// A Tolerance allows |got − want| ≤ Abs + Rel·|want|.
type Tolerance struct {
	Abs Expression `toml:"abs"`
	Rel Expression `toml:"rel"`
}

// Work is what one sample must do.
type Work struct {
	Bytes Expression `toml:"bytes"`
	Flops Expression `toml:"flops"`
	Items Expression `toml:"items"`
}

// Elements is the Expression of a fill or an expect, which may also be written as a list.
type Elements Expression

// UnmarshalTOML turns a list into the expression that gives it.
func (e *Elements) UnmarshalTOML(value any) error {
	list, isList := value.([]any)
	if !isList {
		return (*Expression)(e).UnmarshalTOML(value)
	}
	if len(list) == 0 {
		return errors.New("the list is empty")
	}
	entries := make([]string, len(list))
	for i, item := range list {
		var entry Elements
		if err := entry.UnmarshalTOML(item); err != nil {
			return fmt.Errorf("entry %d of the list: %w", i+1, err)
		}
		// A let would otherwise reach into the next entry.
		if entries[i] = string(entry); strings.Contains(entries[i], ";") {
			entries[i] = "(" + entries[i] + ")"
		}
	}
	*e = Elements("[" + strings.Join(entries, ", ") + "]")
	return nil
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
