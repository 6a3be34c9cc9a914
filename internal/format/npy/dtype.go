package npy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

const (
	maxItemScalars = 1 << 14
	maxItemBytes   = 1 << 20
	maxNesting     = 8
)

// An item is the layout of one element of a file: a number, a complex number or a record.
type item struct {
	size       int
	scalars    []storedScalar
	structured bool
}

type storedScalar struct {
	scalar.Type
	offset    int
	bigEndian bool
	// field is the record's own field that holds it.
	field string
}

var (
	pythonToken = regexp.MustCompile(`'[^']*'|"[^"]*"|,\s*[])}]|\dL|True|False|[()]`)
	plainType   = regexp.MustCompile(`^([<>|=]?)([a-zA-Z])(\d{1,7})$`)
	// PyOpenCL gives a vector of three a fourth field.
	paddingName = regexp.MustCompile(`^padding\d+$`)
)

// pythonToJSON rewrites a header, which is a literal of Python's.
func pythonToJSON(text string) []byte {
	punctuation := strings.NewReplacer("(", "[", ")", "]", ",", "", "L", "", "T", "t", "F", "f")
	return []byte(pythonToken.ReplaceAllStringFunc(strings.TrimRight(text, "\x00"), func(token string) string {
		if token[0] == '\'' || token[0] == '"' {
			return strconv.Quote(token[1 : len(token)-1])
		}
		return punctuation.Replace(token)
	}))
}

// add appends a type: a string such as "<f4", or a list of fields.
func (it *item) add(descr any, field string, depth int) error {
	if depth > maxNesting || len(it.scalars) > maxItemScalars || it.size > maxItemBytes {
		return fmt.Errorf("its type is past the limit of %d levels, %d numbers or %d bytes", maxNesting, maxItemScalars, maxItemBytes)
	}
	fields, isRecord := descr.([]any)
	if !isRecord || len(fields) == 0 {
		return it.addPlain(fmt.Sprint(descr), field)
	}
	it.structured = true
	for _, entry := range fields {
		name, inner, copies := parseField(entry)
		if copies < 1 {
			return fmt.Errorf("its type has the field %.100s, which is no name with a type and a shape", fmt.Sprint(entry))
		}
		if depth == 0 {
			field = name
		}
		before := len(it.scalars)
		for range copies {
			if err := it.add(inner, field, depth+1); err != nil {
				return err
			}
		}
		if paddingName.MatchString(name) {
			it.scalars = it.scalars[:before]
		}
	}
	return nil
}

// parseField reads (name, type) or (name, type, shape). It returns no copies for anything else.
func parseField(entry any) (name string, descr any, copies int) {
	parts, _ := entry.([]any)
	if len(parts) < 2 {
		return "", nil, 0
	}
	name, _ = parts[0].(string)
	if titled, _ := parts[0].([]any); len(titled) == 2 {
		name, _ = titled[1].(string)
	}
	copies = 1
	if len(parts) > 2 {
		shape, _ := parts[2].([]any)
		for _, length := range shape {
			number, _ := length.(float64)
			copies = min(copies*int(max(0, min(number, maxItemBytes))), maxItemBytes)
		}
	}
	return name, parts[1], copies
}

func (it *item) addPlain(text, field string) error {
	unknown := fmt.Errorf("its type %.20q is none of OpenCL's scalar types", text)
	parts := plainType.FindStringSubmatch(text)
	if parts == nil {
		return unknown
	}
	size, _ := strconv.Atoi(parts[3])
	kind, copies := parts[2], 1
	switch {
	case kind == "V" && size > 0:
		it.size += size
		return nil
	case kind == "c":
		kind, copies = "f", 2
	case kind == "b":
		// A boolean is a byte that holds 0 or 1.
		kind = "u"
	}
	t, known := scalar.OfDType(fmt.Sprint("<", kind, size/copies))
	if !known {
		return unknown
	}
	for range copies {
		it.scalars = append(it.scalars, storedScalar{t, it.size, parts[1] == ">", field})
		it.size += t.Size
	}
	return nil
}

// inOrderOf returns the scalars in the order of a struct's fields, if it has all the record's names.
func (it *item) inOrderOf(t *element.Type) []storedScalar {
	places := map[string]int{}
	for i, m := range t.Members {
		places[m.Name] = i + 1
	}
	if t.Kind != element.Struct || slices.ContainsFunc(it.scalars, func(s storedScalar) bool { return places[s.field] == 0 }) {
		return it.scalars
	}
	return slices.SortedStableFunc(slices.Values(it.scalars), func(a, b storedScalar) int { return places[a.field] - places[b.field] })
}

// DType returns a type in NumPy's spelling, and the dimensions that it adds to an array's shape.
func DType(t *element.Type) (dtype string, shape []int) {
	if t.Kind == element.Scalar {
		return t.Components[0].DType(), nil
	}
	if first := t.Members[0].Type; t.Kind != element.Struct && len(t.Members)*first.Size == t.Size {
		dtype, shape = DType(first)
		return dtype, append([]int{len(t.Members)}, shape...)
	}
	var fields []string
	end := 0
	padTo := func(offset int) {
		if offset > end {
			fields = append(fields, fmt.Sprintf("('', '|V%d')", offset-end))
		}
	}
	for _, m := range t.Members {
		padTo(m.Offset)
		inner, lengths := DType(m.Type)
		if inner = literal(inner); lengths != nil {
			inner += ", " + tuple(lengths)
		}
		fields, end = append(fields, fmt.Sprintf("('%s', %s)", m.Name, inner)), m.Offset+m.Type.Size
	}
	padTo(t.Size)
	return "[" + strings.Join(fields, ", ") + "]", nil
}

// literal quotes a dtype, unless it is a list of fields.
func literal(dtype string) string {
	if strings.HasPrefix(dtype, "[") {
		return dtype
	}
	return "'" + dtype + "'"
}

func tuple(lengths []int) string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(lengths), "[]"), " ", ", ") + ",)"
}
