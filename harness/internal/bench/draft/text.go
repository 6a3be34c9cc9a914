package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

const (
	// unknown is an expression that the author must give, and blank is the same as a value of TOML.
	unknown = manifest.Blank
	blank   = `"` + unknown + `"`
)

// value writes an expression, which is unknown if any part of it is.
func value(expression string) string {
	if strings.Contains(expression, unknown) {
		return blank
	}
	return strconv.Quote(expression)
}

func list(expressions []string) string {
	var values []string
	for _, expression := range expressions {
		values = append(values, value(expression))
	}
	return "[" + strings.Join(values, ", ") + "]"
}

func key(name string) string {
	if identifier.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}

func (d *draft) text(r Request) string {
	var t, buffers manifesttext.Text
	for _, b := range d.buffers {
		d.writeBuffer(&buffers, b)
	}
	t.Line("# A draft from \"suite new\". The sizes, the inputs and the launches are guesses: read them over.")
	t.Set("name", r.Name)
	d.writeParams(&t)
	d.writeVariant(&t, r.Path)
	d.structs.WriteTable(&t)
	t.WriteString(buffers.String())
	if len(d.launches) > 1 {
		t.Line("\n# The launches run in this order. Delete those that do not belong, or draft again with --kernel.")
	}
	for _, l := range d.launches {
		t.Line("\n[[launch]]")
		t.Set("kernel", l.name)
		if t.Line("global = %s", list(l.global)); l.local != nil {
			t.Line("local = %s", list(l.local))
		}
		for _, argument := range l.arguments {
			t.Line("args.%s", argument)
		}
	}
	if bytes := d.traffic(); bytes != "" && !strings.Contains(bytes, unknown) {
		t.Line("\n[work]\nbytes = %q  # the least that must be read and written, for the rate in GB/s", bytes)
	}
	return t.String()
}

// writeParams gives several sizes different values, so that a mix-up of rows and columns shows.
func (d *draft) writeParams(t *manifesttext.Text) {
	var usual, small, edges []string
	for i, name := range d.sizes() {
		usual = append(usual, fmt.Sprint(key(name), " = ", 512+128*(i%4)))
		small = append(small, fmt.Sprint(key(name), " = ", 64+64*(i%2)))
		edges = append(edges, key(name)+" = [1, 67]")
	}
	isMatrix := slices.ContainsFunc(d.buffers, func(b *buffer) bool { return len(b.shape) > 1 })
	if name := key(strings.Join(d.sizes(), "")); len(usual) == 1 && !isMatrix {
		usual, small = []string{name + " = 1048576"}, []string{name + " = 2048"}
	}
	if usual != nil {
		t.Line("datasets.default.params = { %s }  # for \"suite run\"", strings.Join(usual, ", "))
		t.Line("datasets.small.params = { %s }  # for \"suite check\"", strings.Join(small, ", "))
	}
	const mostCrossed = 4
	if edges != nil && !slices.Equal(d.sizes(), []string{"n"}) && len(edges) <= mostCrossed && !d.needsWholeGroups {
		t.Line("edges = [{ %s }]  # the boundary sizes that \"suite check\" adds", strings.Join(edges, ", "))
	}
	for _, p := range d.params {
		if p.value != "" {
			t.Line("params.%s = %s", key(p.name), p.value)
		}
	}
}

func (d *draft) writeVariant(t *manifesttext.Text, path string) {
	t.Line("\n[variants.portable]")
	t.Set("sources", []string{path})
	if slices.ContainsFunc(d.launches, (*launch).takesDoubles) {
		t.Set("requires", []string{"cl_khr_fp64"})
	}
	for _, define := range d.defines {
		t.Line("defines.%s = %s", define.name, define.value)
	}
	for _, define := range d.defines {
		if define.tuned != "" {
			t.Line("tune.values.%s = %s", define.name, define.tuned)
		}
	}
}

func (l *launch) takesDoubles() bool {
	return slices.ContainsFunc(l.parameters, func(p parameter) bool {
		return p.element != nil &&
			slices.ContainsFunc(p.element.Components, func(c element.Component) bool { return c.Type == scalar.Double })
	})
}

func (d *draft) writeBuffer(t *manifesttext.Text, b *buffer) {
	t.Line("\n[buffers.%s]", key(b.key))
	if b.element == nil {
		t.Line("type = %s  # a manifest has no type %q", blank, b.typeName)
	} else {
		t.Set("type", d.structs.Name(b.element))
	}
	switch {
	case b.isImage():
		var sizes []string
		for i, name := range imageSizes(b.parameter) {
			sizes = append(sizes, name+" = "+value(b.shape[i]))
		}
		t.Line("image = { %s }", strings.Join(sizes, ", "))
	case len(b.shape) > 1:
		t.Line("shape = %s", list(b.shape))
	default:
		t.Line("count = %s", value(b.shape[0]))
	}
	floating := b.element != nil && b.element.Floating()
	switch {
	case !b.hasContents:
	case floating && !slices.ContainsFunc(b.element.Components, func(c element.Component) bool { return c.Kind != scalar.Floating }):
		t.Line("random = [-1.0, 1.0]")
	default:
		t.Line("random = [0, 100]")
	}
	if !b.isWritten {
		return
	}
	advice := "element i's right value; or use expect_script, expect_file or expect_reference"
	if b.isPassedOn {
		advice = "or scratch = true in its place, to check only what the later kernels make of it"
	}
	if t.Line("expect = %s  # %s", blank, advice); floating {
		tolerance := cmp.Or(map[int]string{2: "1e-3", 8: "1e-13"}[b.element.Components[0].Size], "1e-5")
		t.Line("tolerance = { abs = %s, rel = %[1]s }", tolerance)
	}
}

// traffic counts each input and each output once.
func (d *draft) traffic() string {
	var sizes []string
	bytes := map[string]int{}
	for _, b := range d.buffers {
		size := strings.Join(b.shape, " * ")
		if b.element == nil {
			return unknown
		}
		if !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
		for _, isMoved := range []bool{b.hasContents, b.isWritten} {
			if isMoved {
				bytes[size] += b.element.Size
			}
		}
	}
	for i, size := range sizes {
		sizes[i] = fmt.Sprint(bytes[size], " * ", size)
	}
	return strings.Join(sizes, " + ")
}
