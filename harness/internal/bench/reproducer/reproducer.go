// Package reproducer writes a job as a folder that builds and runs with only a C compiler and OpenCL.
// It needs no device, so it works for a case that crashes or does not build.
package reproducer

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/fileio/atomicfile"
)

//go:embed files
var fixedFiles embed.FS

// MostBytes bounds a case's buffers. Its outputs and their tolerances are in memory at once.
const MostBytes = 2 << 30

// A Program is what is built.
type Program struct {
	// Title names the case.
	Title string
	// Source has the defines and the includes written out. SPIRV, if set, takes its place.
	Source, Options string
	SPIRV           []byte
}

type writer struct {
	job    *job.Job
	folder string
	// names has each buffer's name in C and in file names.
	names map[*job.Buffer]string
}

var submissionsInC = map[job.Submission]string{
	job.Profiled: "PROFILED", job.InOrder: "IN_ORDER", job.OutOfOrder: "OUT_OF_ORDER", job.CommandBuffer: "COMMAND_BUFFER",
}

var notInC = regexp.MustCompile(`\W`)

// Write fills an empty folder. second, if set, declares a second input once j is no longer needed. The
// reproducer runs it after j's, since a kernel may go wrong only by what it has kept from there.
func Write(folder string, j *job.Job, second func() (*job.Job, error), p Program) error {
	w := &writer{job: j, folder: folder, names: map[*job.Buffer]string{}}
	taken := map[string]bool{}
	for i, b := range j.Buffers {
		name := "b_" + notInC.ReplaceAllString(b.Name, "_")
		for taken[strings.ToLower(name)] {
			name += fmt.Sprint("_", i)
		}
		w.names[b], taken[strings.ToLower(name)] = name, true
	}
	launches, err := w.launches()
	if err != nil {
		return err
	}
	fixed, _ := fs.Sub(fixedFiles, "files")
	if err := os.CopyFS(folder, fixed); err != nil {
		return err
	}
	rows, err := w.writeBuffers("data")
	var secondRows string
	if err == nil && second != nil {
		secondRows, err = w.writeSecond(second)
	}
	if err != nil {
		return err
	}
	programFile, err := w.writeProgram(p)
	if err != nil {
		return err
	}
	return w.writeBytes("case.c", w.caseInC(p, programFile, rows, secondRows, launches))
}

// WriteKernels fills an empty folder with the program, its options, and the names of the kernels that j launches.
func WriteKernels(folder string, j *job.Job, p Program) error {
	w := &writer{job: j, folder: folder}
	if _, err := w.writeProgram(p); err != nil {
		return err
	}
	var launched []string
	for step := range j.AllSteps() {
		if step.Kernel != "" && !slices.Contains(launched, step.Kernel) {
			launched = append(launched, step.Kernel)
		}
	}
	return w.writeBytes("launched.txt", []byte(strings.Join(append(launched, ""), "\n")))
}

func (w *writer) writeProgram(p Program) (file string, err error) {
	file, program := "kernels.cl", []byte(p.Source)
	if p.SPIRV != nil {
		file, program = "kernels.spv", p.SPIRV
	}
	if err := w.writeBytes(file, program); err != nil {
		return "", err
	}
	// host.c reads one line.
	return file, w.writeBytes("options.txt", []byte(strings.NewReplacer("\r", " ", "\n", " ").Replace(p.Options)+"\n"))
}

func (w *writer) writeSecond(declare func() (*job.Job, error)) (rows string, err error) {
	second, err := declare()
	if err != nil {
		return "", err
	}
	for i, b := range w.job.Buffers {
		w.names[second.Buffers[i]] = w.names[b]
	}
	w.job = second
	return w.writeBuffers("data/second-input")
}

func (w *writer) writeBytes(name string, data []byte) error {
	return w.write(name, func(file io.Writer) error { _, err := file.Write(data); return err })
}

func (w *writer) write(name string, fill func(io.Writer) error) error {
	return atomicfile.Stream(filepath.Join(w.folder, name), fill)
}

func (w *writer) caseInC(p Program, programFile, rows, secondRows, launches string) []byte {
	var c strings.Builder
	fmt.Fprintf(&c, "// The buffers and the launches of one case. host.c does the rest.\n#include \"host.h\"\n\n")
	fmt.Fprintf(&c, "const char title[] = %s;\nconst char device_name[] = %s;\nconst char program_file[] = %s;\n",
		stringInC(p.Title), stringInC(w.job.Device.Name), stringInC(programFile))
	fmt.Fprintf(&c, "const bool needs_sm_90a = %t;\n", w.job.SM90a)
	fmt.Fprintf(&c, "const enum submission submission = %s;\n\n", submissionsInC[w.job.Submission])
	var names []string
	for _, b := range w.job.Buffers {
		names = append(names, w.names[b])
	}
	if names != nil {
		fmt.Fprintf(&c, "enum { %s };\n\n", strings.Join(names, ", "))
	}
	fmt.Fprintf(&c, "struct buffer buffers[] = {\n%s    {0},\n};\n\n", rows)
	fmt.Fprintf(&c, "const struct buffer second_input[] = {\n%s    {0},\n};\n\n", secondRows)
	fmt.Fprintf(&c, "void execute(void)\n{\n%s}\n", launches)
	return []byte(c.String())
}

// stringInC escapes in octal, which unlike \x takes no more digits than its own. A ? could start a trigraph.
func stringInC(text string) string {
	var quoted strings.Builder
	for _, char := range []byte(text) {
		if char < ' ' || char > '~' || strings.IndexByte(`"\?`, char) >= 0 {
			fmt.Fprintf(&quoted, `\%03o`, char)
		} else {
			quoted.WriteByte(char)
		}
	}
	return `"` + quoted.String() + `"`
}
