package folder

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

func (f *Folder) manifest() string {
	var t, buffers manifesttext.Text
	l := f.Launch
	for _, b := range f.Buffers {
		f.writeBuffer(&buffers, b)
	}
	t.Line("# Written by \"suite capture\". This folder holds the program's source and data: look before you share it.")
	for _, note := range f.Notes {
		t.Line("# Note: %s.", strings.Trim(strconv.Quote(note), `"`))
	}
	t.Set("name", filepath.Base(f.Dir))
	description := fmt.Sprintf("%s, launch %d of %d in %s", f.kernel.Name, l.Launch, f.kernel.Launches, l.Program)
	if l.Launch == 0 {
		description = "a program that did not build in " + l.Program
	} else if f.kernel.Launches == 0 {
		// The program is still running.
		description = fmt.Sprintf("%s, launch %d in %s", f.kernel.Name, l.Launch, l.Program)
	}
	t.Set("description", description)

	switch {
	case l.Failure != "":
		t.Line("\n# No output is known. A pass means only that the failure is gone.")
	case f.wrongOn != "":
		t.Line("\n# The expected outputs are those of the reference, which is named here. The program got others on %q.", f.wrongOn)
	default:
		t.Line("\n# The expected outputs are what the kernel gave here. They were not checked against anything else.")
	}
	t.Line("[recording]")
	t.Set("program", l.Program)
	t.Set("launch", l.Launch)
	t.Set("device", l.Device)
	t.Set("platform", l.Platform)
	t.Set("driver_version", l.DriverVersion)
	t.Set("varies", l.Varies)
	t.Set("failure", l.Failure)

	t.Line("\n[variants.portable]")
	t.Set("sources", f.program.sources)
	t.Set("spirv", f.program.module)
	t.Set("build_options", f.program.options)
	t.Set("requires", f.requires())
	f.structs.WriteTable(&t)
	t.WriteString(buffers.String())
	f.writeLaunch(&t)
	t.Line("\n[work]")
	t.Set("items", job.Product(l.Global))
	return t.String()
}

func (f *Folder) writeBuffer(t *manifesttext.Text, b *Buffer) {
	t.Line("\n[buffers.%s]", b.Name)
	t.Set("type", f.structs.Name(b.element))
	if b.image != "" {
		t.Line("image = { %s }", b.image)
	} else {
		t.Set("count", b.shape[0])
	}
	if b.Role != Output {
		t.Set("file", b.file())
	}
	if b.Role == Scratch {
		t.Set("scratch", true)
	}
	if !b.isChecked() {
		return
	}
	if t.Set("expect_file", b.expectFile()); f.Exact {
		return
	}
	allowed := f.tolerance(b)
	if allowed == (tolerance{}) {
		return
	}
	var terms []string
	if allowed.abs > 0 {
		terms = append(terms, fmt.Sprintf("abs = %.2g", allowed.abs))
	}
	if allowed.rel > 0 {
		terms = append(terms, fmt.Sprintf("rel = %.2g", allowed.rel))
	}
	t.Line("%s", strings.TrimSuffix(fmt.Sprintf("tolerance = { %s }   # %s", strings.Join(terms, ", "), allowed.reason), "   # "))
}

func (f *Folder) writeLaunch(t *manifesttext.Text) {
	l := f.Launch
	t.Line("\n[[launch]]")
	t.Set("kernel", f.kernel.Name)
	t.Set("global", l.Global)
	t.Set("local", l.Local)
	if slices.ContainsFunc(l.Offset, func(first int) bool { return first != 0 }) {
		t.Set("offset", l.Offset)
	}
	t.Line("args = [")
	for _, a := range f.arguments {
		if a.name == "" || a.text == strconv.Quote(a.name) {
			t.Line("  %s,", a.text)
		} else {
			t.Line("  %-24s  # %s", a.text+",", a.name)
		}
	}
	t.Line("]")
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
