package folder

import (
	"errors"

	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/internal/format/element"
)

// NewCrash is New for a launch that did not finish, and so has no right outputs. Its folder passes if the launch ends.
func NewCrash(dir string, kernel spool.Kernel, launch *spool.Launch) (*Folder, error) {
	f, err := New(dir, kernel, launch)
	if err != nil {
		return nil, err
	}
	launch.Failure = "the launch did not finish"
	for _, b := range f.Buffers {
		if b.MayWrite {
			b.Role = Scratch
		}
	}
	// A manifest must check something.
	f.Buffers = append(f.Buffers, flag(f.structs.Taken.Take("untouched", "_", ""), InPlace))
	return f, nil
}

// A manifest must launch something, and the program's own arguments are not known.
const (
	probeKernel = "suite_built"
	probeSource = "__kernel void " + probeKernel + "(__global uchar *built) { *built = 1; }\n"
)

// NewFailedBuild is New for a program that did not build. Its folder passes if the program builds.
func NewFailedBuild(dir string, program *spool.Launch) (f *Folder, err error) {
	f = &Folder{Dir: dir, Launch: program, source: new(source), kernel: spool.Kernel{Name: probeKernel}}
	program.Failure = "the program did not build"
	if f.program, err = newProgram(program); err != nil {
		return nil, err
	}
	if f.program.module != "" {
		return nil, errors.New("a manifest cannot build SPIR-V without launching one of its kernels")
	}
	probe, log := f.program.taken.Take("probe", "-", ".cl"), f.program.taken.Take("build", "-", ".log")
	// It comes first, out of the reach of the program's macros and errors.
	f.program.sources = append([]string{probe}, f.program.sources...)
	f.program.files[probe], f.program.files[log] = []byte(probeSource), []byte(program.Log)
	program.Global, f.Buffers, f.arguments = []int{1}, []*Buffer{flag("built", Output)}, []argument{{text: `"built"`}}
	return f, f.program.write(dir)
}

// flag returns a buffer of one byte, which must be 1.
func flag(name string, role Role) *Buffer {
	t, _ := element.Named("uchar")
	return &Buffer{Name: name, Role: role, element: t, shape: []int{1}, before: []byte{1}, after: []byte{1}}
}
