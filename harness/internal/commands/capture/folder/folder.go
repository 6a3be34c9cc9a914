// Package folder writes a recorded launch as a benchmark's folder.
package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/internal/format/npy"
)

// A Folder is a benchmark on disk. Its buffers' roles may be changed, which Save then writes.
type Folder struct {
	Dir     string
	Launch  *spool.Launch
	Buffers []*Buffer
	// Exact leaves the tolerances out.
	Exact bool
	// Notes say what is lost of the launch, and what may keep it from passing on another device.
	Notes []string

	// wrongOn names the program's device, where the expected outputs are a reference's.
	wrongOn string
	kernel  spool.Kernel
	program *program
	*source
	structs   manifesttext.Structs
	arguments []argument
}

// New writes all but the manifest and the data into dir, which must be empty.
func New(dir string, kernel spool.Kernel, launch *spool.Launch) (f *Folder, err error) {
	f = &Folder{Dir: dir, Launch: launch, kernel: kernel}
	if f.program, err = newProgram(launch); err != nil {
		return nil, err
	}
	if err := f.program.write(dir); err != nil {
		return nil, err
	}
	code, err := f.program.preprocess()
	if err != nil {
		code = f.program.text()
		f.note("the types in its macros and headers are not known, since %v", err)
	}
	f.source = readSource(code, f.program.options, kernel.Name, launch)
	return f, f.describeLaunch()
}

// describeLaunch gives the folder the launch's buffers and arguments.
func (f *Folder) describeLaunch() error {
	for i, size := range f.Launch.Local {
		if size < 1 || f.Launch.Global[i]%size != 0 {
			return errors.New("its work-groups are not uniform, which a manifest cannot say")
		}
	}
	taken := manifesttext.Reserved()
	if err := f.gatherBuffers(taken); err != nil {
		return err
	}
	f.structs.Taken = taken
	for _, a := range f.Launch.Arguments {
		listed, err := f.argument(a)
		if err != nil {
			return err
		}
		f.arguments = append(f.arguments, listed)
	}
	// Copies of the folder share the table of structs, so it must be whole by now.
	for _, b := range f.Buffers {
		f.structs.Name(b.element)
	}
	f.noteObstacles()
	return nil
}

func (f *Folder) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(f.Notes, text) {
		f.Notes = append(f.Notes, text)
	}
}

// Save writes the manifest and the data that it names.
func (f *Folder) Save() error {
	for _, b := range f.Buffers {
		if err := cmp.Or(f.writeArray(b, b.file(), b.before, b.Role != Output), f.writeArray(b, b.expectFile(), b.after, b.isChecked())); err != nil {
			return err
		}
	}
	return atomicfile.Write(filepath.Join(f.Dir, manifest.FileName), []byte(f.manifest()))
}

// writeArray makes a file be there, or not.
func (f *Folder) writeArray(b *Buffer, name string, contents []byte, wanted bool) error {
	path := filepath.Join(f.Dir, name)
	_, err := os.Stat(path)
	switch present := err == nil; {
	case present == wanted:
		return nil
	case present:
		return os.Remove(path)
	}
	return atomicfile.Stream(path, b.array(contents))
}

// array returns the function that writes a state of the buffer as a .npy file.
func (b *Buffer) array(contents []byte) func(io.Writer) error {
	dtype, lanes := npy.DType(b.element)
	return func(w io.Writer) error {
		if err := npy.WriteHeader(w, dtype, slices.Concat(b.shape, lanes)...); err != nil {
			return err
		}
		_, err := w.Write(contents)
		return err
	}
}
