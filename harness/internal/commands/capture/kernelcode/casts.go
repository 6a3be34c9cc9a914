package kernelcode

import (
	"regexp"
	"slices"
	"strings"

	"clsuite/internal/format/clsource"
)

// Bytes stands among the types of Casts for a store of plain bytes.
const Bytes = "uchar"

var bytePointer = regexp.MustCompile(
	`^((__)?(const|volatile|restrict|global|constant|generic) |(un)?signed )*(u?char|void) ?((__)?(const|global) ?)*\*$`)

// IsBytePointer reports whether a type, such as "uchar*", points to memory that has no type of its own.
func IsBytePointer(name string) bool { return bytePointer.MatchString(name) }

// Casts returns the pointer types to which a kernel casts the byte pointer that it takes as a parameter, which
// counts from 0. It follows the pointer through sums, variables and calls.
func (p *Program) Casts(kernel string, parameter int) []string {
	s := &castSearch{Program: p, followed: map[callee]bool{}}
	s.followParameter(callee{kernel, parameter})
	slices.Sort(s.types)
	return slices.Compact(s.types)
}

type callee struct {
	name      string
	parameter int
}

type castSearch struct {
	*Program
	followed map[callee]bool
	types    []string
}

func (s *castSearch) followParameter(c callee) {
	if s.followed[c] {
		return
	}
	s.followed[c] = true
	for _, f := range s.functions[c.name] {
		pointers := map[string]bool{f.parameterName(c.parameter): true}
		for i, token := range f.body {
			if pointers[token.Text] && f.body.readsVariable(i) {
				s.followValue(f.body, i, i, pointers)
			}
		}
	}
}

func (f function) parameterName(index int) (name string) {
	t := f.parameters
	for i := 0; i < len(t) && index >= 0; i = t.skip(i) {
		if t.at(i) == "," {
			index--
		} else if index == 0 && t.isIdentifier(i) && t.at(i) != "__attribute__" {
			name = t.at(i)
		}
	}
	return name
}

// followValue finds out what becomes of the byte pointer that the tokens from first to last give. It adds the
// variables that get that value to pointers.
func (s *castSearch) followValue(t tokens, first, last int, pointers map[string]bool) {
	switch {
	case t.at(last+1) == "[" && t.at(first-1) == "&" && !t.endsOperand(first-2):
		s.followValue(t, first-1, t.partner(last+1), pointers)
	case t.at(last+1) == "[":
		s.noteAccess(t, t.partner(last+1)+1)
	case t.at(first-1) == "*":
		s.noteAccess(t, last+1)
	case t.endsPointerCast(first - 1):
		opening := t.partner(first - 1)
		if name := Text(t[opening+1 : first-1]); !IsBytePointer(name) {
			s.types = append(s.types, name)
		} else {
			s.followValue(t, opening, last, pointers)
		}
	default:
		s.followSum(t, first, pointers)
	}
}

// followSum is followValue for the whole expression of which the pointer is a term.
func (s *castSearch) followSum(t tokens, term int, pointers map[string]bool) {
	commas := 0
	for i := term - 1; i >= 0; i-- {
		switch t.at(i) {
		case ")", "]":
			i = t.partner(i)
		case ",":
			commas++
		case "=":
			if commas == 0 && t.isIdentifier(i-1) && t.assignsAt(i) {
				pointers[t.at(i-1)] = true
			}
			return
		case "(":
			switch name := t.at(i - 1); {
			case !t.isIdentifier(i - 1):
				s.followValue(t, i, t.partner(i), pointers)
			case strings.HasPrefix(name, "vstore"):
				s.types = append(s.types, Bytes)
			default:
				s.followParameter(callee{name, commas})
			}
			return
		case ";", "[", "{", "}":
			return
		}
	}
}

// noteAccess takes the index of the token after an access to one byte.
func (s *castSearch) noteAccess(t tokens, after int) {
	if t.assignsAt(after) {
		s.types = append(s.types, Bytes)
	}
}

// readsVariable reports whether the name at i is neither a field's nor the target of an assignment.
func (t tokens) readsVariable(i int) bool {
	if t.at(i-1) == "." || t.at(i-1) == ">" && t.at(i-2) == "-" {
		return false
	}
	return !t.assignsAt(i+1) || t.endsPointerCast(i-1) || t.at(i-1) == "*" && !t.isIdentifier(i-2)
}

// assignsAt reports whether an assignment's operator starts at i.
func (t tokens) assignsAt(i int) bool {
	if t.at(i) == "=" {
		return t.at(i+1) != "="
	}
	return t.at(i+1) == "=" && slices.Contains(strings.Fields("+ - * / % & | ^"), t.at(i))
}

func (t tokens) endsPointerCast(i int) bool {
	return t.at(i) == ")" && t.at(i-1) == "*" && t.partner(i) < i-1
}

func (t tokens) endsOperand(i int) bool {
	return t.at(i) != "" && t[i].Kind != clsource.Punctuator || t.at(i) == "]" || t.at(i) == ")" && !t.endsPointerCast(i)
}

// Text joins tokens with blanks.
func Text(code []clsource.Token) string {
	words := make([]string, len(code))
	for i, token := range code {
		words[i] = token.Text
	}
	return strings.Join(words, " ")
}
