package reproducer

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/internal/format/scalar"
)

// These bound the passes that are looked at in all, and the text of those that must be written one by one.
const mostPasses, mostCode = 1 << 20, 16 << 20

// hole marks a place in code where a number goes.
const hole = "\x00"

// A code is some lines of C, whose numbers are kept apart so that the passes of a loop can be compared.
type code struct {
	text    string
	numbers []number
}

// A number has its value in whole, if it is an integer.
type number struct {
	cType, literal string
	whole          int64
	isWhole        bool
	// idle marks a number of a launch that is left out of its pass, other than its size.
	idle bool
}

func wholeNumber(cType string, value int64) number {
	return number{cType: cType, literal: strconv.FormatInt(value, 10), whole: value, isWhole: true}
}

// filled returns the code with each number written by write.
func (c code) filled(write func(i int) string) string {
	var text strings.Builder
	for i, part := range strings.Split(c.text, hole) {
		if i > 0 {
			text.WriteString(write(i - 1))
		}
		text.WriteString(part)
	}
	return text.String()
}

func (c code) String() string { return c.filled(func(i int) string { return c.numbers[i].literal }) }

func indented(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n    ") + "\n"
}

type coder struct {
	*writer
	passes int
}

// launches returns the body of execute.
func (w *writer) launches() (text string, err error) {
	// A loop's expressions are evaluated on the way.
	defer job.Catch(&err)
	c, err := (&coder{writer: w}).steps(w.job.Steps)
	return indented(c.String()), err
}

func (w *coder) steps(steps []job.Step) (c code, err error) {
	for _, step := range steps {
		switch {
		case step.Loop != nil:
			text, err := w.loop(step)
			if err != nil {
				return c, err
			}
			c.text += text
		case step.Transfer != nil:
			t, call := step.Transfer, "transfer"
			if t.Mapped {
				call = "transfer_mapped"
			}
			c.text += fmt.Sprintf("%s(%d, %s, %s, %d, %d);\n", call, step.Queue, w.names[t.To], w.names[t.From], t.Offset, t.Bytes)
		case step.Flush:
			c.text += fmt.Sprintf("flush_queue(%d);\n", step.Queue)
		case step.Wait:
			c.text += fmt.Sprintf("finish_queue(%d);\n", step.Queue)
		default:
			if err := w.launch(&c, step); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

func (w *coder) launch(c *code, step job.Step) error {
	sizes := func(values []int) string {
		if values == nil {
			return "NULL"
		}
		for _, value := range values {
			c.numbers = append(c.numbers, wholeNumber("size_t", int64(value)))
		}
		return "SIZES(" + strings.Join(slices.Repeat([]string{hole}, len(values)), ", ") + ")"
	}
	afterGlobal := len(c.numbers) + len(step.Global)
	parts := []string{strconv.Itoa(step.Queue), stringInC(step.Kernel), strconv.Itoa(len(step.Global)), sizes(step.Global), sizes(step.Local), sizes(step.Offset)}
	args := []string{"END"}
	for _, arg := range step.Args {
		text, err := w.arg(c, arg)
		if err != nil {
			return fmt.Errorf("kernel %s: %w", step.Kernel, err)
		}
		if arg.Name != "" {
			text = "NAME(" + stringInC(arg.Name) + "), " + text
		}
		args = slices.Insert(args, len(args)-1, text)
	}
	for i := afterGlobal; i < len(c.numbers); i++ {
		c.numbers[i].idle = slices.Contains(step.Global, 0)
	}
	c.text += fmt.Sprintf("launch(%s,\n       ARGS(%s));\n", strings.Join(parts, ", "), strings.Join(args, ", "))
	return nil
}

func (w *coder) arg(c *code, arg job.Arg) (string, error) {
	switch {
	case arg.Buffer != nil:
		c.numbers = append(c.numbers, number{cType: "int", literal: w.names[arg.Buffer]})
		if arg.Part != nil {
			return fmt.Sprintf("SUB_BUFFER(%s, %d, %d)", hole, arg.Part.Offset, arg.Part.Bytes), nil
		}
		return "BUFFER(" + hole + ")", nil
	case arg.Null:
		return "VALUE(cl_mem, NULL)", nil
	case arg.Sampler != nil:
		normalized := 0
		if arg.Sampler.Normalized {
			normalized = 1
		}
		return fmt.Sprintf("SAMPLER(%d, %#X, %#X)", normalized, arg.Sampler.Address, arg.Sampler.Filter), nil
	case arg.Value == nil:
		c.numbers = append(c.numbers, wholeNumber("size_t", int64(arg.LocalBytes)))
		return "LOCAL(" + hole + ")", nil
	}
	raw, err := binary.Append(nil, binary.NativeEndian, arg.Value)
	if err != nil {
		return "", err
	}
	t, isScalar := ScalarOf(arg)
	if value := t.Load(append(raw, make([]byte, t.Size)...), 0); isScalar && t.Name != "half" && math.Abs(value.Float()) < 1<<53 {
		n := wholeNumber("cl_"+t.Name, int64(value.Float()))
		if t.Kind == scalar.Floating {
			// An exponent makes it a double in C, and so keeps the sign of a zero.
			n = number{cType: n.cType, literal: strconv.FormatFloat(value.Float(), 'e', -1, 64)}
		}
		c.numbers = append(c.numbers, n)
		return fmt.Sprintf("VALUE(%s, %s)", n.cType, hole), nil
	}
	for _, value := range raw {
		c.numbers = append(c.numbers, wholeNumber("cl_uchar", int64(value)))
	}
	return "BYTES(" + strings.Join(slices.Repeat([]string{hole}, len(raw)), ", ") + ")", nil
}

// ScalarOf returns a value's type, or a byte's if it is no scalar.
func ScalarOf(arg job.Arg) (scalar.Type, bool) {
	if arg.Type != nil && len(arg.Type.Components) == 1 && arg.Type.Size == arg.Type.Components[0].Size {
		return arg.Type.Components[0].Type, true
	}
	name := map[string]string{"int32": "int", "uint32": "uint", "int64": "long", "uint64": "ulong", "float32": "float", "float64": "double"}[fmt.Sprintf("%T", arg.Value)]
	if t, err := scalar.Named(name); err == nil {
		return t, true
	}
	return scalar.Types[1], false
}

// loop writes a loop of C for the last passes that differ only in their numbers, and those before them one by one.
func (w *coder) loop(step job.Step) (string, error) {
	loop, unlike := step.Loop, 0
	exit, err := w.exit(loop)
	if err != nil {
		return "", err
	}
	var passes []code
	for pass := 0; pass < loop.Limit; pass++ {
		if w.passes++; w.passes > mostPasses && loop.Until != nil && pass > 0 {
			// The bound of a loop that ends by itself is mostly far too high.
			break
		} else if w.passes > mostPasses {
			return "", fmt.Errorf("its loops have more than %d passes", mostPasses)
		}
		c, err := w.pass(step, pass, exit)
		if err != nil {
			return "", err
		}
		// Passes that repeat the last one share its memory.
		if pass > 0 && c.text == passes[pass-1].text {
			if c.text = passes[pass-1].text; slices.Equal(c.numbers, passes[pass-1].numbers) {
				c = passes[pass-1]
			}
		} else {
			unlike = pass
		}
		passes = append(passes, c)
	}
	if len(passes) == 0 {
		return "", nil
	}
	end := unmet(loop, len(passes))
	repeated := func(counter string) string {
		var tables strings.Builder
		body := passes[unlike].filled(func(i int) string { return byPass(passes[unlike:], i, counter, &tables) })
		return indented(tables.String() + body + end)
	}
	if unlike == 0 {
		return fmt.Sprintf("for (long pass = 0; pass < %d; pass++) {\n%s}\n", len(passes), repeated("pass")), nil
	}
	var text strings.Builder
	for _, c := range passes[:unlike] {
		if text.WriteString(c.String() + "pass++;\n"); text.Len() > mostCode {
			return "", fmt.Errorf("the passes of a loop differ too much to be written in %d MiB of C", mostCode>>20)
		}
	}
	fmt.Fprintf(&text, "for (long turn = 0; pass < %d; pass++, turn++) {\n%s}\nbreak;\n", len(passes), repeated("turn"))
	return "for (long pass = 0;;) {\n" + indented(text.String()) + "}\n", nil
}

func unmet(loop *job.Loop, passes int) string {
	if loop.Until == nil {
		return ""
	}
	return fmt.Sprintf("if (pass == %d)\n    fail(\"the loop has not ended after %d passes\");\n", passes-1, passes)
}

func (w *coder) pass(step job.Step, pass int, exit string) (code, error) {
	loop := step.Loop
	c, err := w.steps(loop.Body(pass))
	for _, b := range loop.Clear {
		c.text = fmt.Sprintf("clear(%d, %s);\n", step.Queue, w.names[b]) + c.text
	}
	for _, pair := range loop.Swap {
		c.text += fmt.Sprintf("swap(%s, %s);\n", w.names[pair[0]], w.names[pair[1]])
	}
	c.text += exit
	return c, err
}

// exit ends each pass. It is written once, since translating takes far longer than all else in a pass.
func (w *coder) exit(loop *job.Loop) (string, error) {
	if loop.Until == nil {
		return "", nil
	}
	met, err := loop.Until.InC("pass", func(b *job.Buffer, index string) string { return fmt.Sprintf("element(%s, %s)", w.names[b], index) })
	return fmt.Sprintf("if (%s)\n    break;\n", met), err
}

// byPass writes number i as an expression of the passes' counter, and adds the table that this may need.
func byPass(passes []code, i int, counter string, tables *strings.Builder) string {
	first := passes[0].numbers[i]
	slope := passes[min(1, len(passes)-1)].numbers[i].whole - first.whole
	constant, linear, alternating := true, first.isWhole, true
	for pass, c := range passes {
		if n := c.numbers[i]; !n.idle {
			constant, alternating = constant && n == first, alternating && n == passes[pass%2].numbers[i]
			linear = linear && n.whole == first.whole+slope*int64(pass)
		}
	}
	index := counter
	switch {
	case constant:
		return first.literal
	case linear:
		return strings.NewReplacer("+ -", "- ").Replace(strings.TrimPrefix(fmt.Sprintf("%d + %d * %s", first.whole, slope, counter), "0 + "))
	case alternating:
		passes, index = passes[:2], counter+" % 2"
	}
	fmt.Fprintf(tables, "static const %s by_pass_%d[] = {", first.cType, i)
	for _, c := range passes {
		tables.WriteString(c.numbers[i].literal + ", ")
	}
	tables.WriteString("};\n")
	return fmt.Sprintf("by_pass_%d[%s]", i, index)
}
