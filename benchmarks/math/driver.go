// Package math times OpenCL C's built-in math functions, and holds their errors to the specification's bounds.
package math

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"clsuite/datasets"
	"clsuite/harness"
	"clsuite/harness/verify"

	"github.com/x448/float16"
)

// typicalPeriod is how many typical calls differ, which bounds the reference's cost. It is a prime, so that no
// size of a vector or a work-group divides it.
const typicalPeriod = 4093

// passesPerUnit makes a larger device do more work, unless the parameter passes is set.
const passesPerUnit = 2

// Drive declares one case.
func Drive(c *harness.Case) error {
	name := c.Text("function")
	if _, known := functions[name]; !known {
		return fmt.Errorf("parameter function: the host driver has no reference for %q", name)
	}
	switch kind := c.Text("type"); kind {
	case half.name:
		return drive(c, name, half, func(x float64) float16.Float16 { return float16.Fromfloat32(float32(x)) })
	case single.name:
		return drive(c, name, single, func(x float64) float32 { return float32(x) })
	case double.name:
		return drive(c, name, double, func(x float64) float64 { return x })
	default:
		return fmt.Errorf("parameter type is %q, and must be float, double or half", kind)
	}
}

func drive[T verify.Number](c *harness.Case, name string, f *format, store func(float64) T) error {
	r := newRules(name, f, c.Device(), c.HasBuildOption)
	switch {
	case f == double && c.Device().NoInt64:
		c.Skip("the kernel holds doubles in 64-bit integers, which the device lacks")
	case f != single && r.isApproximation():
		c.Skip("%s exists for float only", name)
	case f != single && r.relaxed:
		c.Skip("the specification has bounds under relaxed math for float only")
	case name == "nan" && r.finiteOnly:
		c.Skip("without NaNs, nan has no right answer")
	}
	if r.relaxed && (c.HasBuildOption("-cl-std=CL1.1") || c.HasBuildOption("-cl-std=CL1.2") || !c.UseNewestLanguage()) {
		c.Skip("relaxed math has no bounds before OpenCL C 2.0")
	}
	width := c.Int("width")
	if !slices.Contains([]int{1, 2, 3, 4, 8, 16}, width) {
		return fmt.Errorf("parameter width is %d, and must be 1, 2, 3, 4, 8 or 16", width)
	}
	hardVectors := harness.CeilDiv(c.IntIn("hard", 0, 1<<24), width)
	typicalVectors := harness.CeilDiv(c.SizeUpTo("n", 1<<30), width)
	passes := cmp.Or(c.IntIn("passes", 0, 1<<16), passesPerUnit*c.Device().ComputeUnits)
	in := input{rules: r, hard: hardVectors * width, count: (hardVectors + typicalVectors) * width}
	in.generate(generator{f, r.function, 1})
	repeat := repetition{passes: passes}
	// The second input has the same calls in another order. With new ones, a rare fault would fail only some runs.
	if c.SecondInput() {
		in.shift = width * (1 + c.Seed(1).Below(0, typicalPeriod-1))
		if name != "nan" {
			repeat.flip = 1 << f.flipPlace()
		}
	}

	var args []any
	for _, operand := range r.operands {
		if operand == 'k' {
			args = append(args, declareInput(c, in, operand, func(x float64) int32 { return int32(x) }))
		} else {
			args = append(args, declareInput(c, in, operand, store))
		}
	}
	for _, out := range r.outputs {
		if out.buffer == "integer" {
			args = append(args, declareOutput[int32](c, in, out))
		} else {
			args = append(args, declareOutput[T](c, in, out))
		}
	}

	if name == "nan" {
		name = "nan_of_bits"
		c.Define("GIVES_NAN", true)
	}
	c.Define("FUNCTION", name)
	c.Define("BITS", f.bits)
	c.Define("WIDTH", width)
	c.Define("FLIP_PLACE", f.flipPlace())
	vectors := hardVectors + typicalVectors
	args = append(args, repeat.declareSums(c, in), harness.Derived(c, "flips", []uint32{repeat.flip}),
		uint32(vectors), uint32(hardVectors), uint32(passes))
	c.Launch("math", harness.Cover(vectors, c.GroupSize("WGS")), args...)
	c.Work(harness.Work{Items: (hardVectors + typicalVectors*passes) * width})
	return nil
}

// An input is count calls: the hard ones, and then typical ones that repeat.
type input struct {
	rules
	hard, count int
	// shift rotates each of the two parts.
	shift    int
	distinct []arguments
}

func (in *input) generate(g generator) {
	typical := make([]arguments, typicalPeriod)
	datasets.Fill(typical, g.typicalCall)
	in.distinct = append(g.hard(in.hard), typical...)
}

// distinctIndex returns which of the distinct calls element i is.
func (in *input) distinctIndex(i int) int {
	if i < in.hard {
		return (i + in.shift) % in.hard
	}
	return in.hard + (i-in.hard+in.shift)%typicalPeriod
}

// describe writes the call of element i, with as many digits as identify its arguments.
func (in *input) describe(i int) string {
	var texts []string
	for _, operand := range in.operands {
		x := in.distinct[in.distinctIndex(i)].named(operand)
		if operand == 'k' {
			texts = append(texts, strconv.Itoa(int(x)))
		} else {
			texts = append(texts, strconv.FormatFloat(x, 'g', -1, max(in.bits, 32)))
		}
	}
	return in.called + "(" + strings.Join(texts, ", ") + ")"
}

func declareInput[T verify.Number](c *harness.Case, in input, operand rune, store func(float64) T) any {
	c.Define("HAS_"+string(operand), true)
	b := harness.Input[T](c, string(operand), in.count)
	datasets.Fill(b.Data, func(i int) T { return store(in.distinct[in.distinctIndex(i)].named(operand)) })
	return b
}

func declareOutput[T verify.Number](c *harness.Case, in input, out output) any {
	answers := sync.OnceValue(func() [][]verify.Answer {
		all := make([][]verify.Answer, len(in.distinct))
		datasets.Fill(all, func(i int) []verify.Answer { return in.answers(out, in.distinct[i]) })
		return all
	})
	c.Define("HAS_"+out.buffer, true)
	b := harness.Output[T](c, out.buffer, in.count)
	b.Expect(func(got []T) verify.Result {
		all := answers()
		return verify.InULP(got, func(i int) []verify.Answer { return all[in.distinctIndex(i)] }, in.describe)
	})
	return b
}
