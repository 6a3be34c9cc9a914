package folder

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
	"clsuite/internal/format/tomlfile"
)

// WithoutLaunch returns a folder that holds on to no data, and is only good for Another.
func (f *Folder) WithoutLaunch() *Folder {
	program := *f.program
	program.launch = nil
	return &Folder{Dir: f.Dir, kernel: f.kernel, program: &program, source: f.source}
}

// Another returns the folder as it would be for another launch of the same kernel. The program is not read again.
func (f *Folder) Another(launch *spool.Launch) (*Folder, error) {
	other := f.WithoutLaunch()
	other.Launch = launch
	other.nameArguments(launch)
	return other, other.describeLaunch()
}

// Outputs returns the buffers that the kernel may have written. There is at least one.
func (f *Folder) Outputs() []*Buffer {
	outputs := slices.DeleteFunc(slices.Clone(f.Buffers), func(b *Buffer) bool { return b.Role == Input && !b.MayWrite })
	if len(outputs) == 0 {
		return f.Buffers[:1]
	}
	return outputs
}

// Stage writes what a replay needs: the inputs, and a manifest that is also returned. Nothing is synced to the disk,
// and the caller calls remove after the replay. A replay checks nothing, so each output expects its own input.
func (f *Folder) Stage() (staged tomlfile.File, remove func(), err error) {
	unchecked, outputs := *f, f.Outputs()
	unchecked.Exact, unchecked.Buffers = true, nil
	paths := []string{filepath.Join(f.Dir, manifest.FileName)}
	remove = func() {
		for _, path := range paths {
			_ = os.Remove(path)
		}
	}
	for _, b := range f.Buffers {
		own := *b
		if slices.Contains(outputs, b) {
			own.Role, own.expectsItself = InPlace, true
		}
		unchecked.Buffers, paths = append(unchecked.Buffers, &own), append(paths, filepath.Join(f.Dir, b.file()))
		if err := create(paths[len(paths)-1], b.array(b.before)); err != nil {
			return staged, remove, err
		}
	}
	staged = tomlfile.File{Name: paths[0], Text: unchecked.manifest()}
	return staged, remove, os.WriteFile(staged.Name, []byte(staged.Text), 0o600)
}

func create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	return file.Close()
}

// InGroupsOfOne returns the launch with one work-item in each work-group.
func (f *Folder) InGroupsOfOne() *Folder {
	other, launch := *f, *f.Launch
	other.Launch, launch.Local = &launch, slices.Repeat([]int{1}, len(launch.Global))
	return &other
}

// Nudged returns the launch with its floating-point inputs and arguments moved by a few ulp, in directions that
// follow from the seed. It returns nil if the launch has no such value.
func (f *Folder) Nudged(seed uint64) *Folder {
	random, nudged, changed := rand.New(rand.NewPCG(seed, 0)), *f, false
	nudge := func(t *element.Type, values []byte) []byte {
		moved := withNudges(t, values, random)
		changed = changed || !bytes.Equal(moved, values)
		return moved
	}
	nudged.Buffers, nudged.arguments = nil, slices.Clone(f.arguments)
	for _, b := range f.Buffers {
		own := *b
		own.before = nudge(b.element, b.before)
		nudged.Buffers = append(nudged.Buffers, &own)
	}
	for i, a := range f.Launch.Arguments {
		if t := f.types.Named(a.Type); t != nil && !a.IsPointer() && t.Size == len(a.Value) {
			own := *a
			own.Value = nudge(t, a.Value)
			nudged.arguments[i].text = nudged.valueArgument(&own)
		}
	}
	if !changed {
		return nil
	}
	return &nudged
}

// withNudges leaves whole numbers as they are, since they may be indices, and also the tiny values that integers
// are when they are read as floats.
func withNudges(t *element.Type, values []byte, random *rand.Rand) []byte {
	const mostULPs, leastNormal = 4, 0x1p-126
	if !t.Floating() {
		return values
	}
	moved := slices.Clone(values)
	for k, c := range t.Components {
		_, ulp := precision(c.Type, false)
		for i := 0; c.Kind == scalar.Floating && i < len(values)/t.Size; i++ {
			if value := t.Load(values, i, k).Float(); value != math.Trunc(value) && math.Abs(value) >= leastNormal {
				ulps := float64((1 + random.IntN(mostULPs)) * (1 - 2*random.IntN(2)))
				t.Store(moved, i, k, scalar.Float(value*(1+ulps*ulp)))
			}
		}
	}
	return moved
}

// Type returns that of the buffer's elements.
func (b *Buffer) Type() *element.Type { return b.element }

// Before returns the buffer's contents at the launch.
func (b *Buffer) Before() []byte { return b.before }

// After returns the buffer's expected contents, which at first are what the program's launch left.
func (b *Buffer) After() []byte { return b.after }

// Expect makes the buffer an output with these right values, and with the tolerance that follows from them.
func (b *Buffer) Expect(values []byte) { b.Role, b.after = InPlace, values }

// SaveWithAnswersOf writes the whole folder to another place, once its buffers expect what a reference device gave.
func (f *Folder) SaveWithAnswersOf(reference record.Device, dir string) error {
	moved, launch := *f, *f.Launch
	moved.Dir, moved.Launch = dir, &launch
	moved.wrongOn = fmt.Sprintf("%s (%s %s)", launch.Device, launch.Platform, launch.DriverVersion)
	launch.Device, launch.Platform, launch.DriverVersion = reference.Name, reference.Platform, reference.DriverVersion
	if err := f.program.write(dir); err != nil {
		return err
	}
	return moved.Save()
}
