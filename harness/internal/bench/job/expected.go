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

// Rights are the right values of the elements from First up to End.
type Rights struct {
	First, End int

	components []element.Component
	wanted     verify.Wanted
}

// Visit passes on each component of the elements from first up to end. It is safe for concurrent use.
func (r Rights) Visit(first, end int, use func(Right)) {
	for i := first; i < end; i++ {
		for k := range r.components {
			value, allowed := r.wanted.At((i-r.First)*len(r.components) + k)
			answers, _ := value.([]verify.Answer)
			if answers != nil {
				value = answers[0].Nearest
			}
			use(Right{i, k, numberOf(value, &r.components[k].Type), allowed, answers})
		}
	}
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
func (j *Job) AskCheck(b *Buffer, filler byte, use func(Rights)) bool {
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
	tell := func(all ...verify.Wanted) {
		for _, wanted := range all {
			first := told / len(components)
			told += wanted.Count
			use(Rights{first, min(told/len(components), b.Count), components, wanted})
		}
	}
	if b.Blockwise {
		for offset := 0; offset < b.Size(); offset += BlockBytes {
			tell(b.Check(offset/b.ElementSize, bytes.Repeat([]byte{filler}, min(BlockBytes, b.Size()-offset))).Wanted()...)
		}
	} else {
		tell(b.Check(0, b.Result).Wanted()...)
	}
	if b.Wanted != nil {
		tell(b.Wanted())
	}
	return told == b.Count*len(components)
}

func numberOf(value any, t *scalar.Type) scalar.Number {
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
