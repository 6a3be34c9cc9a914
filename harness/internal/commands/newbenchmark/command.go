// Package newbenchmark holds "suite new".
package newbenchmark

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"clsuite/harness/internal/bench/draft"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/scaffold"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/doc"
	"clsuite/internal/format/tomlfile"
	"clsuite/internal/shell"
	"clsuite/internal/suggest"

	"github.com/spf13/cobra"
)

// A request is the command's argument and flags.
type request struct {
	library    *manifest.Library
	dir, from  string
	kernels    []string
	withDriver bool
}

// A start is a new benchmark's files, and what to tell the user about them.
type start struct {
	files  map[string][]byte
	advice string
}

// Command returns "suite new".
func Command(a *commands.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Start a benchmark from your own kernel, a built-in benchmark or a small example",
		Long: "Write a benchmark to start from. No file is ever overwritten.\n" +
			"With --from FILE.cl, it drafts a manifest for that file's kernels, in which you fill in the right answers.\n" +
			"With --from NAME, it writes out a built-in benchmark for you to edit. Otherwise it writes a small example.",
		Example: `  suite new saxpy && suite run saxpy
  suite new softmax --from softmax.cl
  suite new my-scan --from scan
  suite new benchmarks/blur --go`,
		Args: commands.OneArgument,
	}
	var r request
	cmd.Flags().BoolVar(&r.withDriver, "go", false, "give the example a host driver and a reference in Go")
	cmd.Flags().StringVar(&r.from, "from", "", "start from the kernels in a file, or from a built-in benchmark (`FILE.cl|NAME`)")
	cmd.Flags().StringSliceVar(&r.kernels, "kernel", nil, "launch only these `KERNELS` of FILE.cl, in this order")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if r.library, err = manifest.Discover(a.Builtin, nil); err != nil {
			return err
		}
		r.dir = filepath.Clean(args[0])
		s, err := r.start()
		if err != nil {
			return err
		}
		paths, err := scaffold.Write(r.dir, s.files)
		if err != nil {
			return err
		}
		for _, path := range paths {
			fmt.Fprintln(a.Stdout, doc.Printable(path))
		}
		a.Say("%s", s.advice)
		return nil
	}
	return cmd
}

func (r request) start() (start, error) {
	name, err := scaffold.Name(r.dir)
	if err != nil {
		return start{}, err
	}
	// Under a built-in benchmark's name, the folder would get that one's host driver.
	if r.builtin(name) != nil {
		name = "my-" + name
	}
	original := r.builtin(r.from)
	switch {
	case r.withDriver && r.from != "":
		return start{}, errors.New("give --go or --from, not both")
	case r.kernels != nil && (r.from == "" || original != nil):
		return start{}, errors.New("--kernel needs --from FILE.cl")
	case original != nil:
		return r.copyOf(original)
	case r.from != "":
		return r.draft(name)
	}
	files, err := scaffold.Example(name, r.withDriver)
	return start{files, "try it: suite run " + r.folder()}, err
}

func (r request) builtin(name string) *manifest.Benchmark {
	for _, b := range r.library.All() {
		if strings.EqualFold(b.Name, name) {
			return b
		}
	}
	return nil
}

// folder spells the folder for a command, which would take a bare name for the built-in benchmark.
func (r request) folder() string {
	if r.builtin(r.dir) != nil {
		return "./" + r.dir
	}
	return shell.Path(r.dir)
}

// copyOf keeps the benchmark's name, so that the copy runs with the compiled-in host driver until that is edited.
func (r request) copyOf(original *manifest.Benchmark) (start, error) {
	files, err := original.OwnCopy()
	advice := "try it: suite check " + r.folder()
	if !original.IsDeclarative() {
		advice += "\nAn edit to the kernels or the manifest needs nothing more. An edit to the .go files needs Go and clsuite's source."
	}
	return start{files, advice}, err
}

// draft names the source where it lies. A copy could pass the check while the author edits the original.
func (r request) draft(name string) (start, error) {
	info, err := os.Stat(r.from)
	if err != nil && !strings.ContainsAny(r.from, `./\`) {
		names := doc.Each(r.library.All(), func(b *manifest.Benchmark) string { return b.Name })
		err = suggest.Unknown("benchmark", r.from, names)
	} else if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a file of kernels", r.from)
	}
	if err != nil {
		return start{}, fmt.Errorf("--from: %w", err)
	}
	file, fileErr := filepath.Abs(r.from)
	dir, dirErr := filepath.Abs(r.dir)
	program, err := r.library.Program(file)
	if err := cmp.Or(fileErr, dirErr, err); err != nil {
		return start{}, err
	}
	if relative, err := filepath.Rel(dir, file); err == nil {
		file = relative
	}
	text, err := draft.Manifest(draft.Request{Name: name, Program: program, Path: filepath.ToSlash(file), Kernels: r.kernels})
	if err != nil {
		return start{}, fmt.Errorf("%s: %w", r.from, err)
	}
	// A draft is refused as it stands, and the refusal says what is left to do.
	_, todo := manifest.Parse(tomlfile.File{Name: filepath.Join(r.dir, manifest.FileName), Text: text})
	advice := fmt.Sprintf("%v\nThen try it: suite check %s", todo, r.folder())
	return start{map[string][]byte{manifest.FileName: []byte(text)}, advice}, nil
}
