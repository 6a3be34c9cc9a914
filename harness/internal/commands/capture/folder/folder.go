// Package folder writes a recorded launch as a benchmark's folder.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/harness/internal/bench/typedefs"
	"clsuite/harness/internal/commands/capture/layer"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/fileio/atomicfile"
	"clsuite/internal/format/clsource"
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

	kernel  spool.Kernel
	program *program
	// code is the preprocessed source.
	code      []clsource.Token
	types     typedefs.Types
	structs   manifesttext.Structs
	arguments []argument
}

// New writes all but the manifest and the data into dir, which must be empty.
func New(ctx context.Context, dir string, kernel spool.Kernel, launch *spool.Launch) (f *Folder, err error) {
	f = &Folder{Dir: dir, Launch: launch, kernel: kernel}
	if f.program, err = newProgram(launch); err != nil {
		return nil, err
	}
	if err := f.program.write(dir); err != nil {
		return nil, err
	}
	for i, size := range launch.Local {
		if size < 1 || launch.Global[i]%size != 0 {
			return nil, errors.New("its work-groups are not uniform, which a manifest cannot say")
		}
	}
	var preprocessed string
	if source := f.program.text(); source != "" {
		preprocessed = cmp.Or(layer.Preprocess(ctx, dir, source, f.program.macros()), source)
	}
	f.code, f.types = clsource.Code(preprocessed), typedefs.Parse(preprocessed)
	for _, signature := range clsource.Signatures(clsource.Words(preprocessed)) {
		if signature.Name == kernel.Name {
			launch.NameArguments(signature)
		}
	}
	taken := manifesttext.Reserved()
	if err := f.gatherBuffers(taken); err != nil {
		return nil, err
	}
	f.structs.Taken = taken
	for _, a := range launch.Arguments {
		listed, err := f.argument(a)
		if err != nil {
			return nil, err
		}
		f.arguments = append(f.arguments, listed)
	}
	f.noteObstacles()
	return f, nil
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
	dtype, lanes := npy.DType(b.element)
	return atomicfile.Stream(path, func(w io.Writer) error {
		if err := npy.WriteHeader(w, dtype, slices.Concat(b.shape, lanes)...); err != nil {
			return err
		}
		_, err := w.Write(contents)
		return err
	})
}
