package folder

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/internal/format/element"
	"clsuite/internal/format/npy"
)

// A Role says which of a buffer's two states the manifest holds.
type Role int

// The roles. An Output has no contents, and so is poisoned before each execution. The kernel may leave anything
// in a Scratch buffer.
const (
	Input Role = iota
	InPlace
	Output
	Scratch
)

// A Buffer is one or more of the launch's memory objects, if those overlap.
type Buffer struct {
	Name string
	Role Role
	// MayWrite and OnlyWrites are what the program declares of the kernel's access.
	MayWrite, OnlyWrites bool

	parts         []*spool.Memory
	before, after []byte
	element       *element.Type
	shape         []int
	// image is the manifest's table, or "".
	image string
	// steps is the tolerance of a buffer of integers.
	steps tolerance
	// expectsItself is set in a manifest that checks nothing.
	expectsItself bool
}

func (b *Buffer) isChecked() bool { return b.Role == InPlace || b.Role == Output }

func (b *Buffer) file() string { return b.Name + ".npy" }

func (b *Buffer) expectFile() string {
	if b.expectsItself {
		return b.file()
	}
	return b.Name + ".expected.npy"
}

// Differences compares two .npy files of the buffer's values, and returns how many elements differ.
// The path "" stands for what the program's launch left.
func (b *Buffer) Differences(path, other string) (differing, elements int, err error) {
	read := func(path string) []byte {
		if path == "" || err != nil {
			return b.after
		}
		var array *npy.Array
		var contents []byte
		if array, err = npy.Open(path); err == nil {
			contents, err = array.Read(b.element)
		}
		return contents
	}
	x, y, size := read(path), read(other), b.element.Size
	if err != nil || len(x) != len(y) {
		return 0, 0, cmp.Or(err, fmt.Errorf("%s has another length than %s", path, b.Name))
	}
	for at := 0; at < len(x); at += size {
		if slices.ContainsFunc(b.element.Components, func(c element.Component) bool {
			return !bytes.Equal(x[at+c.Offset:][:c.Size], y[at+c.Offset:][:c.Size])
		}) {
			differing++
		}
	}
	return differing, len(x) / size, nil
}

// overlapping groups the memory that must stay one in a replay. Inputs that only overlap become copies,
// which suit any device's alignment.
func overlapping(memory []*spool.Memory) (groups [][]*spool.Memory) {
	sorted := slices.SortedStableFunc(slices.Values(memory), func(a, b *spool.Memory) int {
		return cmp.Or(cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.Start, b.Start))
	})
	for len(sorted) > 0 {
		count, end := 1, sorted[0].Start+len(sorted[0].Before)
		for ; count < len(sorted) && sorted[count].Parent == sorted[0].Parent && sorted[count].Start < end; count++ {
			end = max(end, sorted[count].Start+len(sorted[count].Before))
		}
		if slices.ContainsFunc(sorted[:count], func(m *spool.Memory) bool { return m.After != nil }) {
			groups = append(groups, sorted[:count])
		} else {
			groups = slices.AppendSeq(groups, slices.Chunk(sorted[:count], 1))
		}
		sorted = sorted[count:]
	}
	return groups
}

var notInIdentifier = regexp.MustCompile(`\W|^\d`)

// gatherBuffers makes the buffers, in the order of the arguments.
func (f *Folder) gatherBuffers(taken manifesttext.Names) error {
	groups := overlapping(f.Launch.Memory)
	for i, a := range f.Launch.Arguments {
		if a.Memory == nil || f.bufferOf(a.Memory) != nil {
			continue
		}
		parts := groups[slices.IndexFunc(groups, func(group []*spool.Memory) bool { return slices.Contains(group, a.Memory) })]
		b := &Buffer{parts: parts, Name: taken.Take(cmp.Or(notInIdentifier.ReplaceAllString(a.Name, "_"), fmt.Sprint("arg", i+1)), "_", "")}
		b.join()
		// The type is that of an argument that writes, since it decides how the results are compared.
		typed := a
		for _, user := range slices.Backward(f.Launch.Arguments) {
			if slices.Contains(parts, user.Memory) && user.MayWrite() {
				typed, b.MayWrite, b.OnlyWrites = user, true, b.OnlyWrites || user.OnlyWrites()
			}
		}
		if a.Memory.Image == nil {
			f.typeBuffer(b, typed)
		} else if err := b.typeImage(); err != nil {
			return err
		}
		f.Buffers = append(f.Buffers, b)
	}
	return nil
}

func (f *Folder) bufferOf(m *spool.Memory) *Buffer {
	if at := slices.IndexFunc(f.Buffers, func(b *Buffer) bool { return slices.Contains(b.parts, m) }); at >= 0 {
		return f.Buffers[at]
	}
	return nil
}

// join gives the buffer its parts' contents, and the role that they show.
func (b *Buffer) join() {
	for _, m := range b.parts {
		after := m.Before
		if m.After != nil {
			after, b.Role = m.After, InPlace
		}
		if b.before == nil {
			b.before, b.after = m.Before, after
		} else if known := b.parts[0].Start + len(b.before) - m.Start; known < len(after) {
			b.before, b.after = slices.Concat(b.before, m.Before[known:]), slices.Concat(b.after, after[known:])
		}
	}
}

// typeBuffer takes the kernel's type where whole elements of it fill the buffer. For a pointer to bytes, that is the
// type to which the kernel casts it.
func (f *Folder) typeBuffer(b *Buffer, a *spool.Argument) {
	t := f.types.Named(a.Type)
	cast, mixed := f.castType(slices.Index(f.Launch.Arguments, a))
	if cast != nil && len(b.before)%cast.Size == 0 {
		t = cast
	}
	if t != nil && (mixed || cast != nil && cast != t && cast.Floating()) && b.Role != Input {
		f.note("%s is compared as %s, exactly, since the kernel's casts do not give it one type: for floats, give it a type and a tolerance",
			b.Name, t.Name)
	}
	for t != nil && (t.Kind == element.Array || t.Kind == element.Vector && len(b.before)%t.Size != 0) {
		t = t.Members[0].Type
	}
	if t == nil || len(b.before) < t.Size || len(b.parts) > 1 && len(b.before)%t.Size != 0 {
		if t, _ = element.Named("uchar"); b.Role != Input {
			f.note("%s is compared as bytes, exactly, since the layout of %s is not known: for floats, give it a type and a tolerance",
				b.Name, cmp.Or(strings.TrimRight(a.Type, "* "), "its type"))
		}
	}
	// The kernel cannot reach the bytes after the last whole element.
	count := len(b.before) / t.Size
	b.element, b.shape, b.before, b.after = t, []int{count}, b.before[:count*t.Size], b.after[:count*t.Size]
}

func (b *Buffer) typeImage() error {
	image := b.parts[0].Image
	channels, t, normalized, known := image.Parts()
	if !known {
		return fmt.Errorf("the image %s has a format that a manifest cannot hold (channel order %#x, type %#x)", b.Name, image.Order, image.Type)
	}
	b.element, b.shape, b.image = element.Of(t), []int{image.Width}, fmt.Sprint("width = ", image.Width)
	if image.OfBuffer {
		b.image += ", buffer = true"
	}
	if image.Height > 0 {
		b.image, b.shape = b.image+fmt.Sprintf(", height = %d", image.Height), slices.Insert(b.shape, 0, image.Height)
	}
	if image.Depth > 0 {
		b.image, b.shape = b.image+fmt.Sprintf(", depth = %d", image.Depth), slices.Insert(b.shape, 0, image.Depth)
	}
	if each := len(b.before) / (t.Size * job.Product(b.shape)); each > 1 {
		b.shape = append(b.shape, each)
	}
	if b.image += fmt.Sprintf(", channels = %q", channels); normalized {
		b.image += ", normalized = true"
		b.AllowOneStep()
	}
	return nil
}
