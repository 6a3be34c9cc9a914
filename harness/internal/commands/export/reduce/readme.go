package reduce

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/specimen"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/scalar"
	"clsuite/internal/home"

	"github.com/dustin/go-humanize/english"
)

const (
	mostValues       = 8
	mostSourceLines  = 200
	mostMessageLines = 20
)

// A page is Markdown, as a list of its paragraphs.
type page []string

func (p *page) add(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

// block adds text that nothing in it can break out of.
func (p *page) block(language, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	p.add("%s%s\n%s\n%s", fence, language, strings.TrimSpace(text), fence)
}

func (p *page) table(header []string, rows ...[]string) {
	escape := strings.NewReplacer("|", `\|`, "<", `\<`, "\n", " ")
	var lines []string
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
		var line strings.Builder
		for _, cell := range row {
			line.WriteString("| " + escape.Replace(cell) + " ")
		}
		lines = append(lines, line.String()+"|")
	}
	*p = append(*p, strings.Join(lines, "\n"))
}

// readme is a bug report that can be read without the rest of the folder.
func (r *Report) readme(command string) string {
	var p page
	subject := "A program"
	if r.Kernel != "" {
		subject = "`" + r.Kernel + "`"
	}
	p.add("# %s %s on %s", subject, r.standard.failure, r.Tested.Device.Runtime())
	r.describeRuntimes(&p)
	r.describeProgram(&p)
	r.describeFault(&p)
	r.describeCommands(&p)
	r.describeChecks(&p)
	p.add("This command reduced the case %s:", r.Summary())
	p.block("sh", commandOn(r.Tested, command))
	return home.Hide(strings.Join(p, "\n\n")) + "\n"
}

func (r *Report) describeRuntimes(p *page) {
	row := func(role string, side measure.Runtime) []string {
		d := side.Device
		return []string{role, d.Platform, d.DriverVersion, d.PlatformVersion, d.ProductName()}
	}
	rows := [][]string{row("Under test", r.Tested)}
	if r.Reference != nil || r.standard.audited {
		rows = append(rows, row("Reference", r.reference()))
	}
	p.table([]string{"Role", "Platform", "Driver", "Platform version", "Device"}, rows...)
	p.add("The host is %s/%s.", runtime.GOOS, runtime.GOARCH)
}

func (r *Report) describeProgram(p *page) {
	p.add("## The program")
	switch lines := lineCount(r.Source); {
	case lines == 0:
		p.add("Its source is empty.")
	case lines <= mostSourceLines:
		p.block("c", r.Source)
	default:
		p.add("Its %d lines are in `kernels.cl`.", lines)
	}
	if r.Options == "" {
		p.add("It is built with no options.")
	} else {
		p.add("It is built with these options:")
		p.block("", r.Options)
	}
	if r.Kernel == "" {
		return
	}
	launch := "The launch has the global size " + sizes(r.Global)
	if slices.ContainsFunc(r.Offset, func(offset int) bool { return offset != 0 }) {
		launch += ", the global offset " + strings.ReplaceAll(sizes(r.Offset), " ×", ",")
	}
	if r.Local == nil {
		p.add("%s, and leaves the local size to the runtime.", launch)
	} else {
		p.add("%s and the local size %s.", launch, sizes(r.Local))
	}
	var rows [][]string
	for _, arg := range r.Args {
		rows = append(rows, []string{"`" + arg.Name + "`", r.describeArg(arg)})
	}
	if rows != nil {
		p.table([]string{"Argument", "Value"}, rows...)
	}
}

func sizes(values []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", " × ")
}

func (r *Report) buffer(name string) specimen.Buffer {
	return r.Buffers[slices.IndexFunc(r.Buffers, func(b specimen.Buffer) bool { return b.Name == name })]
}

func (r *Report) describeArg(arg specimen.Arg) string {
	switch {
	case arg.Part != nil:
		return fmt.Sprintf("%d bytes from byte %d of `%s`, which is %s", arg.Part.Bytes, arg.Part.Offset, arg.Buffer,
			describeBuffer(r.buffer(arg.Buffer)))
	case arg.Buffer != "":
		return describeBuffer(r.buffer(arg.Buffer))
	case arg.Null:
		return "a null pointer"
	case arg.Sampler != nil:
		address, filter := arg.Sampler.Modes()
		return fmt.Sprintf("a sampler: %s, %s, normalized coordinates %t", address, filter, arg.Sampler.Normalized)
	case arg.ValueType != nil:
		return formatNumber(arg.ValueType.Load(arg.Value, 0, 0), arg.ValueType.Components[0].Type)
	case arg.Value != nil:
		return fmt.Sprintf("the bytes % x", arg.Value)
	}
	return fmt.Sprintf("%d bytes of local memory", arg.LocalBytes)
}

func describeBuffer(b specimen.Buffer) string {
	shape := fmt.Sprintf("%d × `%s`", b.Count(), b.Element.Name)
	if b.Image != nil {
		shape = "an image of " + b.Image.String()
	}
	g := gauge{Buffer: b}
	var values []string
	for at := range min(g.components(), mostValues) {
		values = append(values, formatNumber(g.load(b.Bytes, at), b.Element.Components[at%len(b.Element.Components)].Type))
	}
	listed := strings.Join(values, ", ")
	switch {
	case bytes.Equal(b.Bytes, zeros(b)):
		return shape + ", all zero"
	case g.components() <= mostValues:
		return shape + ": " + listed
	case !bytes.Equal(b.Bytes, counting(b)):
		return shape + ": " + listed + " and so on, as in `data/`"
	case g.components() > countingPeriod:
		return fmt.Sprintf("%s: 1, 2, 3 and so on, starting again after %d", shape, countingPeriod)
	}
	return shape + ": 1, 2, 3 and so on"
}

func formatNumber(n scalar.Number, t scalar.Type) string {
	if t.Kind == scalar.Floating && t.Size < 8 {
		return strconv.FormatFloat(n.Float(), 'g', -1, 32)
	}
	return n.String()
}

func (r *Report) describeFault(p *page) {
	p.add("## Expected and actual")
	if !r.standard.failure.givesOutputs() {
		expected := "The launch should run to its end."
		if r.Kernel == "" {
			expected = "The program should build."
		}
		if r.Reference == nil && !r.standard.audited {
			expected = "**Oclgrind cannot build the program either, so the error may be right.**"
		}
		p.add("%s On %s it %s:", expected, r.Tested.Device.Runtime(), r.standard.failure)
		lines := strings.Split(strings.Replace(r.tested.Message, "the worker", "the process", 1), "\n")
		p.block("", strings.Join(lines[:min(len(lines), mostMessageLines)], "\n"))
		return
	}
	found := r.mismatches()
	var rows [][]string
	for _, m := range found[:min(len(found), mostValues)] {
		components := r.buffer(m.buffer).Element.Components
		c := components[m.at%len(components)]
		place := fmt.Sprintf("`%s[%d]%s`", r.parameterOf(m.buffer), m.at/len(components), c.Path)
		rows = append(rows, []string{place, formatNumber(m.want, c.Type), formatNumber(m.got, c.Type)})
	}
	p.add("%s. The expected values are the reference's.", english.Plural(len(found), "value is wrong", "values are wrong"))
	p.table([]string{"Element", "Expected", "Actual"}, rows...)
}

// parameterOf returns the name by which the kernel knows a whole buffer.
func (r *Report) parameterOf(buffer string) string {
	if at := slices.IndexFunc(r.Args, func(a specimen.Arg) bool { return a.Buffer == buffer && a.Part == nil }); at >= 0 {
		return r.Args[at].Name
	}
	return buffer
}

func (r *Report) describeCommands(p *page) {
	p.add("## To reproduce it")
	p.add("The folder needs a C compiler, the OpenCL headers and the loader. `make run` ends with `PASS` if all is right.")
	run := func(side measure.Runtime, comment string) string {
		return commandOn(side, fmt.Sprintf("make run DEVICE=%d   # %s", side.Device.Index, comment))
	}
	outcome := "fails"
	if r.standard.failure.status == record.Timeout {
		outcome = "never ends"
	}
	commands := []string{run(r.Tested, outcome)}
	if r.Reference != nil {
		commands = append(commands, run(*r.Reference, "passes"))
	}
	if r.standard.oclgrindAgrees {
		detectors := "--data-races"
		if r.standard.audit.uninitialised && !clsource.UsesImages(r.Source) {
			detectors += " --uninitialized"
		}
		commands = append(commands, "oclgrind "+detectors+" --build-options -cl-opt-disable ./host 0 1   # passes")
	}
	p.block("sh", strings.Join(commands, "\n"))
}

// describeChecks tells the reader what speaks for a fault of the runtime, and what was not ruled out.
func (r *Report) describeChecks(p *page) {
	p.add("## How it was checked")
	std, oclgrind := r.standard, "Oclgrind "+strings.TrimPrefix(r.Oclgrind.Device.DriverVersion, "Oclgrind ")
	var facts []string
	note := func(applies bool, format string, args ...any) {
		if applies {
			facts = append(facts, "- "+fmt.Sprintf(format, args...))
		}
	}
	runs := r.Kernel != ""
	note(!runs && std.audited, "%s builds the program.", oclgrind)
	note(!std.audited, "%s cannot build the program, so it has not checked it.", oclgrind)
	absent := []string{"invalid access", "divergent barrier", "data race"}
	if std.audit.uninitialised {
		absent = append(absent, "use of an uninitialised value")
	}
	if std.audit.arithmetic {
		absent = append(absent, "integer division by zero", "float that is cast out of range")
	}
	note(runs, "%s finds no %s.", oclgrind, english.WordSeries(absent, "or"))
	note(std.failure.givesOutputs() && r.Reference != nil && std.oclgrindAgrees, "Oclgrind gives the expected values too.")
	note(runs && !std.oclgrindAgrees, "**Oclgrind does not give the expected values**, so the reference may be the one that "+
		"is wrong, or the kernel may depend on the device.")
	note(runs && !std.audit.uninitialised, "Oclgrind's detector of uninitialised values does not work on this kernel. "+
		"In its place, private memory was filled in two ways, which gave the same outputs.")
	note(runs && !std.audit.uniformWrites, "Several work-items write the same value to one place, as in the original.")
	note(runs && !std.audit.arithmetic, "The kernel may divide an integer by zero or cast a float out of range, "+
		"as the original does.")
	given := slices.DeleteFunc(slices.Clone(riskyWarnings), func(w string) bool { return slices.Contains(std.audit.warnings, w) })
	note(std.audited && len(given) > 0, "Clang warns of `-W%s`, as it does for the original.", strings.Join(given, "`, `-W"))
	note(runs && clsource.UsesAtomics(r.Source), "The kernel uses atomics. No tool has checked that its outputs are the "+
		"same in every order.")
	note(runs, "No tool has checked for signed overflow at run time.")
	note(!r.confirmed, "The kernel has not been seen to fail in a process that ran nothing else.")
	*p = append(*p, strings.Join(facts, "\n"))
}
