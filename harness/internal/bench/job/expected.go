package job

import (
	"bytes"
	"reflect"

	"clsuite/harness/verify"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// NaNs is the byte that makes every floating type a NaN.
const NaNs = 0xFF

// A Right is the right value of one component of one of an output's elements.
type Right struct {
	Element, Component int
	Value              scalar.Number
	// Allowed is the error that the check allows, unless it gives ranges as Answers.
	Allowed float64
	Answers []verify.Answer
}

// ElementType returns the type of an element.
// It gives a vector or a struct that is not checked its first byte, which nothing reads.
func (b *Buffer) ElementType() *element.Type {
	if b.Element != nil {
		return b.Element
	}
	t, known := scalar.OfDType(b.DType)
	if !known {
		t = scalar.Types[1]
	}
	return element.Of(t)
}

// AskCheck learns an output's right values, in order, by running its check on outputs that hold one byte throughout.
// It reports whether the check told of them all, which one that tests a property does not.
func (j *Job) AskCheck(b *Buffer, filler byte, use func(Right)) bool {
	// What the checks make of the filler says nothing about the kernels.
	notes, weaknesses := j.Notes, j.Weaknesses
	defer func() { j.Notes, j.Weaknesses = notes, weaknesses }()
	for _, output := range j.Buffers {
		if result := output.Result; output.Check != nil && !output.Blockwise {
			output.Result = bytes.Repeat([]byte{filler}, output.Size())
			defer func() { output.Result = result }()
		}
	}
	components, told := b.ElementType().Components, 0
	visit := func(value any, allowed float64) {
		right := Right{Element: told / len(components), Component: told % len(components), Allowed: allowed}
		if right.Answers, _ = value.([]verify.Answer); right.Answers != nil {
			value = right.Answers[0].Nearest
		}
		if told++; right.Element < b.Count {
			right.Value = numberOf(value, components[right.Component].Type)
			use(right)
		}
	}
	step := b.Size()
	if b.Blockwise {
		step = BlockBytes
	}
	for offset := 0; offset < b.Size(); offset += step {
		b.Check(offset/b.ElementSize, bytes.Repeat([]byte{filler}, min(step, b.Size()-offset))).Wanted(visit)
	}
	if b.Wanted != nil {
		b.Wanted(visit)
	}
	return told == b.Count*len(components)
}

func numberOf(value any, t scalar.Type) scalar.Number {
	if number, ok := value.(scalar.Number); ok {
		return number
	}
	switch v := reflect.ValueOf(value); {
	case v.CanFloat():
		return scalar.Float(v.Float())
	case v.CanInt():
		return scalar.Int(v.Int())
	case t.Kind == scalar.Floating:
		// A half comes as its bits.
		return t.Load(Bytes([]uint16{uint16(v.Uint())}), 0)
	default:
		return scalar.Uint(v.Uint())
	}
}
