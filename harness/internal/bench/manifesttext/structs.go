package manifesttext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clsuite/internal/format/element"
)

// Structs is a manifest's table of structs.
type Structs struct {
	// Taken holds the names that a struct must not get.
	Taken Names
	names map[*element.Type]string
	lines []string
}

// Name returns what the manifest calls a type, and adds a struct to the table.
func (s *Structs) Name(t *element.Type) string {
	if t.Kind != element.Struct || s.names[t] != "" {
		return cmp.Or(s.names[t], t.Name)
	}
	var fields []string
	for _, m := range t.Members {
		if m.Type.Kind == element.Array {
			fields = append(fields, fmt.Sprintf(`"%s %s[%d]"`, s.Name(m.Type.Members[0].Type), m.Name, len(m.Type.Members)))
		} else {
			fields = append(fields, fmt.Sprintf(`"%s %s"`, s.Name(m.Type), m.Name))
		}
	}
	// A manifest reads the names of types in any letter case, so a Float4 would be the vector.
	name := t.Name
	if _, err := element.Named(name); err == nil || slices.Contains([]string{"local", "struct", "sampler", "sub_buffer", "null"}, strings.ToLower(name)) {
		name += "_struct"
	}
	if s.names == nil {
		s.names = map[*element.Type]string{}
	}
	s.names[t] = s.Taken.Take(name, "_", "")
	s.lines = append(s.lines, fmt.Sprintf("%s = [%s]", s.names[t], strings.Join(fields, ", ")))
	return s.names[t]
}

// WriteTable writes the structs that have been named, if there are any.
func (s *Structs) WriteTable(t *Text) {
	if s.lines != nil {
		t.Line("\n[structs]\n%s", strings.Join(s.lines, "\n"))
	}
}
