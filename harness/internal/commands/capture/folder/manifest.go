package folder

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"

	"github.com/BurntSushi/toml"
)

// A text is a manifest that is being written. A library's encoder would leave no room for comments.
type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// set writes a key, unless its value is an empty string or list.
func (t *text) set(key string, value any) {
	if words, isString := value.(string); isString {
		value = strings.ToValidUTF8(words, "?")
	}
	line, _ := toml.Marshal(map[string]any{key: value})
	if !strings.HasSuffix(string(line), "= \"\"\n") && !strings.HasSuffix(string(line), "= []\n") {
		t.Write(line)
	}
}

func (f *Folder) manifest() string {
	var t, buffers text
	l := f.Launch
	for _, b := range f.Buffers {
		f.writeBuffer(&buffers, b)
	}
	t.line("# Written by \"suite capture\". This folder holds the program's source and data: look before you share it.")
	for _, note := range f.Notes {
		t.line("# Note: %s.", strings.Trim(strconv.Quote(note), `"`))
	}
	t.set("name", filepath.Base(f.Dir))
	description := fmt.Sprintf("%s, launch %d of %d in %s", f.kernel.Name, l.Launch, f.kernel.Launches, l.Program)
	if l.Launch == 0 {
		description = "a program that did not build in " + l.Program
	}
	t.set("description", description)

	if l.Failure == "" {
		t.line("\n# The expected outputs are what the kernel gave here. They were not checked against anything else.")
	} else {
		t.line("\n# No output is known. A pass means only that the failure is gone.")
	}
	t.line("[recording]")
	t.set("program", l.Program)
	t.set("launch", l.Launch)
	t.set("device", l.Device)
	t.set("platform", l.Platform)
	t.set("driver_version", l.DriverVersion)
	t.set("varies", l.Varies)
	t.set("failure", l.Failure)

	t.line("\n[variants.portable]")
	t.set("sources", f.program.sources)
	t.set("spirv", f.program.module)
	t.set("build_options", f.program.options)
	t.set("requires", f.requires())
	if f.structs.lines != nil {
		t.line("\n[structs]\n%s", strings.Join(f.structs.lines, "\n"))
	}
	t.WriteString(buffers.String())
	f.writeLaunch(&t)
	t.line("\n[work]")
	t.set("items", product(l.Global))
	return t.String()
}

func (f *Folder) writeBuffer(t *text, b *Buffer) {
	t.line("\n[buffers.%s]", b.Name)
	t.set("type", f.structs.name(b.element))
	if b.image != "" {
		t.line("image = { %s }", b.image)
	} else {
		t.set("count", b.shape[0])
	}
	if b.Role != Output {
		t.set("file", b.file())
	}
	if b.Role == Scratch {
		t.set("scratch", true)
	}
	if !b.isChecked() {
		return
	}
	t.set("expect_file", b.expectFile())
	if f.Exact || b.tolerance == (tolerance{}) {
		return
	}
	var terms []string
	if b.tolerance.abs > 0 {
		terms = append(terms, fmt.Sprintf("abs = %.2g", b.tolerance.abs))
	}
	if b.tolerance.rel > 0 {
		terms = append(terms, fmt.Sprintf("rel = %.2g", b.tolerance.rel))
	}
	t.line("%s", strings.TrimSuffix(fmt.Sprintf("tolerance = { %s }   # %s", strings.Join(terms, ", "), b.tolerance.reason), "   # "))
}

func (f *Folder) writeLaunch(t *text) {
	l := f.Launch
	t.line("\n[[launch]]")
	t.set("kernel", f.kernel.Name)
	t.set("global", l.Global)
	t.set("local", l.Local)
	if slices.ContainsFunc(l.Offset, func(first int) bool { return first != 0 }) {
		t.set("offset", l.Offset)
	}
	t.line("args = [")
	for _, a := range f.arguments {
		if a.name == "" || a.text == strconv.Quote(a.name) {
			t.line("  %s,", a.text)
		} else {
			t.line("  %-24s  # %s", a.text+",", a.name)
		}
	}
	t.line("]")
}

// requires names the extension for doubles, if the kernel takes any.
func (f *Folder) requires() []string {
	for _, a := range f.Launch.Arguments {
		t := f.types.Named(a.Type)
		if t != nil && slices.ContainsFunc(t.Components, func(c element.Component) bool { return c.Type == scalar.Double }) {
			return []string{"cl_khr_fp64"}
		}
	}
	return nil
}

func product(sizes []int) int {
	total := 1
	for _, size := range sizes {
		total *= size
	}
	return total
}
