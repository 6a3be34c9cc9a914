package tomlfile

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"clsuite/internal/suggest"

	"github.com/BurntSushi/toml"
)

// An InnerError lets a type that decodes itself blame one part of its value: a table's key or an array's index.
type InnerError struct {
	Part any
	Err  error
}

func (e InnerError) Error() string { return e.Err.Error() }

// checkShape requires a value to fit the type that it will be decoded into. The library would
// pass over an unknown key, and tell of a wrong type in Go's terms.
func (f File) checkShape(key Key, value any, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Interface {
		return nil
	}
	if own, ok := reflect.New(t).Interface().(toml.Unmarshaler); ok {
		err := own.UnmarshalTOML(value)
		if inner, isInner := errors.AsType[InnerError](err); isInner {
			return f.Errorf(key.At(inner.Part), "%w", inner.Err)
		} else if err != nil {
			return f.Errorf(key, "%w", err)
		}
		return nil
	}
	got, want := describe(reflect.TypeOf(value)), describe(t)
	if _, isWhole := value.(int64); got != want && (!isWhole || t.Kind() != reflect.Float64) {
		return f.Errorf(key, "it must be %s, not %s", want, got)
	}
	if table, ok := value.(map[string]any); ok {
		return f.checkTable(key, table, t)
	}
	if t.Kind() == reflect.Slice {
		for i, element := range reflect.ValueOf(value).Seq2() {
			if err := f.checkShape(key.At(int(i.Int())), element.Interface(), t.Elem()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f File) checkTable(key Key, table map[string]any, t reflect.Type) error {
	fields := map[string]reflect.Type{}
	if t.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
				fields[name] = field.Type
			}
		}
	}
	spelt := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		var inner reflect.Type
		if t.Kind() == reflect.Map {
			inner = t.Elem()
		} else {
			field, err := suggest.Match("key", name, slices.Collect(maps.Keys(fields)))
			if err != nil {
				return f.Errorf(key.At(name), "%w", err)
			}
			if other, twice := spelt[field]; twice {
				return f.Errorf(key.At(name), "it is also given as %s", other)
			}
			inner, spelt[field] = fields[field], name
		}
		if err := f.checkShape(key.At(name), table[name], inner); err != nil {
			return err
		}
	}
	return nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "an array"
	}
	if t.PkgPath() == "time" {
		return "a date"
	}
	return "a table"
}
