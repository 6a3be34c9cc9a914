// Package typedefs finds what the typedefs and structs of preprocessed OpenCL C stand for. A runtime
// tells only their names.
//
// It leaves out what it cannot lay out: unions, bit-fields, pointers, and packed or over-aligned structs.
package typedefs

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/formula"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/element"
)

const maxNesting = 32

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	suffix     = regexp.MustCompile(`(?i)\b(0x[0-9a-f]+|\d+)[ul]+\b`)
	qualifier  = regexp.MustCompile(`^(?:__)?(?:const|volatile|restrict|global|constant|private|local|static)$`)
)

// Types holds a program's types by name, and structs also as "struct NAME".
type Types map[string]*element.Type

// Parse reads the declarations outside functions.
func Parse(source string) Types {
	types := Types{}
	for _, declaration := range clsource.Split(clsource.Words(source), ";") {
		if declaration[0] != "typedef" {
			types.declare(declaration, 0)
			continue
		}
		members, _ := types.declare(declaration[1:], 0)
		for _, m := range members {
			if types[m.Name] = m.Type; m.Type.Kind == element.Struct && m.Type.Name == "" {
				m.Type.Name = m.Name
			}
		}
	}
	return types
}

// Named returns the type that a parameter is or points to, or nil. name is as a runtime spells it.
func (types Types) Named(name string) *element.Type {
	base, _ := strings.CutSuffix(strings.TrimSpace(name), "*")
	if t, rest := types.specifier(clsource.Words(base), 0); len(rest) == 0 && t != nil && t.Size > 0 {
		return t
	}
	return nil
}

// WithoutSuffixes takes the U and the L off the integers in an expression, which a formula could not read.
func WithoutSuffixes(expression string) string { return suffix.ReplaceAllString(expression, "$1") }

// declare returns the names that a declaration has, and whether it understood them all.
func (types Types) declare(tokens []string, depth int) (members []element.Member, ok bool) {
	base, rest := types.specifier(tokens, depth)
	if base == nil {
		return nil, false
	}
	for _, declarator := range clsource.Split(rest, ",") {
		t := withLengths(base, declarator[1:])
		if t == nil || !identifier.MatchString(declarator[0]) {
			return members, false
		}
		members = append(members, element.Member{Name: declarator[0], Type: t})
	}
	return members, members != nil
}

// withLengths makes an array of one dimension, however many the tokens give.
func withLengths(t *element.Type, tokens []string) *element.Type {
	if len(tokens) == 0 {
		return t
	}
	if t.Size == 0 {
		return nil
	}
	count := 1.0
	if t.Kind == element.Array {
		t, count = t.Members[0].Type, float64(len(t.Members))
	}
	for len(tokens) > 0 {
		end := clsource.Closing(tokens)
		if tokens[0] != "[" || end == len(tokens) {
			return nil
		}
		length, err := formula.Evaluate(WithoutSuffixes(strings.Join(tokens[1:end], "")), formula.Scope{})
		if err != nil || length.Float() != math.Trunc(length.Float()) {
			return nil
		}
		count, tokens = count*length.Float(), tokens[end+1:]
	}
	array, _ := element.ArrayOf(t, int(min(count, math.MaxInt32)))
	return array
}

// specifier reads the type at the start of a declaration.
func (types Types) specifier(tokens []string, depth int) (t *element.Type, rest []string) {
	tokens = slices.DeleteFunc(slices.Clone(tokens), qualifier.MatchString)
	if len(tokens) == 0 || depth > maxNesting {
		return nil, nil
	}
	if tokens[0] == "struct" || tokens[0] == "enum" {
		return types.tagged(tokens, depth)
	}
	sign, size := "", "int"
	for rest = tokens; len(rest) > 0 && slices.Contains([]string{"signed", "unsigned", "char", "short", "int", "long"}, rest[0]); rest = rest[1:] {
		if rest[0] == "unsigned" {
			sign = "u"
		} else if rest[0] != "signed" && rest[0] != "int" {
			size = rest[0]
		}
	}
	name := sign + size
	if len(rest) == len(tokens) {
		name, rest = tokens[0], tokens[1:]
	}
	if known := types[name]; known != nil {
		return known, rest
	}
	if t, err := element.Named(strings.TrimPrefix(name, "atomic_")); err == nil && strings.HasSuffix(name, t.Name) {
		return t, rest
	}
	return nil, nil
}

func (types Types) tagged(tokens []string, depth int) (t *element.Type, rest []string) {
	tag, rest := "", tokens[1:]
	if len(rest) > 0 && identifier.MatchString(rest[0]) {
		tag, rest = rest[0], rest[1:]
	}
	var body []string
	if end := clsource.Closing(rest); end > 0 && end < len(rest) && rest[0] == "{" {
		body, rest = rest[1:end], rest[end+1:]
	}
	switch {
	case slices.Contains(tokens, "__attribute__"):
		return nil, nil
	case tokens[0] == "enum":
		t, _ = element.Named("int")
		return t, rest
	case body == nil && types["struct "+tag] == nil:
		// A typedef may come before the struct's fields, which then fill this in.
		types["struct "+tag] = &element.Type{Kind: element.Struct, Name: tag}
		fallthrough
	case body == nil:
		return types["struct "+tag], rest
	}
	var fields []element.Member
	for _, declaration := range clsource.Split(body, ";") {
		members, ok := types.declare(declaration, depth+1)
		if !ok || slices.ContainsFunc(members, func(m element.Member) bool { return m.Type.Size == 0 }) {
			return nil, nil
		}
		fields = append(fields, members...)
	}
	t, err := element.StructOf(tag, fields)
	if err != nil || tag == "" {
		return t, rest
	}
	if early := types["struct "+tag]; early != nil {
		*early = *t
		return early, rest
	}
	types["struct "+tag] = t
	return t, rest
}
