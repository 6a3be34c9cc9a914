package tomlfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
)

// line returns the line of a key or else of the nearest table around it, and 0 if it is not known.
//
// The library tells a position only in an error, so the value is decoded into a type that always
// gives one. It also keeps just the last position of a key that repeats in an array of tables, so
// the tables after the wanted one are cut off first.
func (f File) line(key Key) int {
	text := f.upToTable(key)
	var whole toml.Primitive
	meta, err := toml.Decode(text, &whole)
	if err != nil {
		return 0
	}
	line, value := 0, whole
	for _, part := range key {
		found := false
		if name, ok := part.(string); ok {
			value, found = member(&meta, value, name)
		} else if tables := []toml.Primitive{}; meta.PrimitiveDecode(value, &tables) == nil && len(tables) == part.(int)+1 {
			value, found = tables[len(tables)-1], true
		}
		if !found {
			break
		}
		if located, ok := errors.AsType[toml.ParseError](meta.PrimitiveDecode(value, &probe{})); ok && located.Position.Line > 0 {
			line = located.Position.Line
		}
	}
	return line
}

// upToTable returns the text up to the end of the innermost [[table]] that key lies in, if it lies in one.
func (f File) upToTable(key Key) string {
	start, end := 0, len(f.Text)
	var path []string
	for _, part := range key {
		index, isIndex := part.(int)
		if !isIndex {
			path = append(path, regexp.QuoteMeta(fmt.Sprint(part)))
			continue
		}
		header, err := regexp.Compile(`(?im)^[ \t]*\[\[[ \t]*` + strings.Join(path, `[ \t]*\.[ \t]*`) + `[ \t]*\]\]`)
		if err != nil {
			break
		}
		starts := header.FindAllStringIndex(f.Text[start:end], index+2)
		if index+1 < len(starts) {
			end = start + starts[index+1][0]
		}
		if index < len(starts) {
			start += starts[index][0]
		}
	}
	return f.Text[:end]
}

func member(meta *toml.MetaData, value toml.Primitive, name string) (toml.Primitive, bool) {
	var table map[string]toml.Primitive
	if meta.PrimitiveDecode(value, &table) != nil {
		return value, false
	}
	if inner, found := table[name]; found {
		return inner, true
	}
	for spelt, inner := range table {
		if strings.EqualFold(spelt, name) {
			return inner, true
		}
	}
	return value, false
}

type probe struct{}

func (*probe) UnmarshalTOML(any) error { return errors.ErrUnsupported }
