package folder

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

// An argument is its text in the manifest, and the kernel's name for it.
type argument struct{ text, name string }

func (f *Folder) argument(a *spool.Argument) (argument, error) {
	var text string
	isNull := !slices.ContainsFunc(a.Value, func(b byte) bool { return b != 0 })
	switch {
	case a.Memory != nil:
		text = f.memoryArgument(a)
	case a.Sampler != nil:
		address, filter := a.Sampler.Modes()
		text = fmt.Sprintf("{ sampler = { address = %q, filter = %q, normalized = %t } }", address, filter, a.Sampler.Normalized)
	case a.Type == "queue_t":
		return argument{}, errors.New("it enqueues kernels from the device")
	case a.IsPointer() && isNull:
		text = "{ null = true }"
	case a.IsPointer():
		return argument{}, fmt.Errorf("the memory for %s was released before the launch, or comes from an extension, such as sharing with a video API", a.Name)
	case a.Value == nil:
		text = fmt.Sprintf("{ local = %d }", a.Size)
	default:
		text = f.valueArgument(a)
	}
	return argument{text, a.Name}, nil
}

// memoryArgument passes a sub-buffer for a part, and also for a whole buffer of another type.
func (f *Folder) memoryArgument(a *spool.Argument) string {
	b := f.bufferOf(a.Memory)
	offset := a.Memory.Start - b.parts[0].Start
	size := min(len(a.Memory.Before), len(b.before))
	t := f.types.Named(a.Type)
	fits := t == nil || t == b.element || t.Kind != element.Struct && b.element.Kind != element.Struct && t.Components[0].Type == b.element.Components[0].Type
	if b.image != "" || size == len(b.before) && fits {
		return strconv.Quote(b.Name)
	}
	// The largest alignment among the devices that were tried is NVIDIA's.
	if offset%512 != 0 {
		f.note("a sub-buffer starts at byte %d of %s, so a device that aligns them more coarsely skips it", offset, b.Name)
	}
	return fmt.Sprintf("{ sub_buffer = { of = %q, offset = %d, bytes = %d } }", b.Name, offset, size)
}

func (f *Folder) valueArgument(a *spool.Argument) string {
	t := f.types.Named(a.Type)
	if t == nil || t.Size != len(a.Value) || t.Kind == element.Array {
		name := map[int]string{1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}[len(a.Value)]
		if name == "" {
			return "{ struct = [{ uchar = " + strings.ReplaceAll(fmt.Sprintf("%d", a.Value), " ", ", ") + " }] }"
		}
		t, _ = element.Named(name)
	}
	// Expressions have no number from 2^63 up, and a signature's check allows another signedness.
	var numbers []string
	for k, c := range t.Components {
		if c.Name != "ulong" || a.Value[c.Offset+c.Size-1] < 0x80 {
			numbers = append(numbers, literal(t.Load(a.Value, 0, k), c.Type))
			continue
		}
		signed := *a
		if signed.Type = strings.TrimPrefix(t.Name, "u"); t.Kind == element.Struct {
			signed.Type = ""
		}
		return f.valueArgument(&signed)
	}
	if t.Kind == element.Scalar {
		return fmt.Sprintf("{ %s = %s }", t.Name, numbers[0])
	}
	return fmt.Sprintf("{ %s = [%s] }", f.structs.Name(t), strings.Join(numbers, ", "))
}

// literal writes the shortest number that gives the same value in the type.
func literal(n scalar.Number, t scalar.Type) string {
	value := n.Float()
	switch {
	case n == scalar.Int(math.MinInt64):
		return `"-9223372036854775807 - 1"`
	case t.Kind != scalar.Floating:
		return n.String()
	case math.IsNaN(value) || math.IsInf(value, 0):
		return strings.ToLower(strings.TrimPrefix(n.String(), "+"))
	}
	text := strconv.FormatFloat(value, 'g', -1, 32)
	if short, _ := strconv.ParseFloat(text, 64); t.Convert(scalar.Float(short)) != n {
		text = n.String()
	}
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
