package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/internal/imitate"
)

// A program is one source with its options, for one card.
type program struct {
	card string
	// folder has the source, and takes the compiler's output.
	folder  string
	options string
	// launched holds the kernels that each case with this program launches, and cases the ids in order.
	launched map[string][]string
	cases    []string

	outcome
}

const sourceFile = "kernels.cl"

// plan returns the distinct programs of the selected cases.
func plan(ctx context.Context, o options, work string, out io.Writer) (programs []*program, err error) {
	layer, err := imitate.Build(work)
	if err != nil {
		return nil, err
	}
	for n, name := range o.cards {
		distinct := map[string]*program{}
		for i, dataset := range o.datasets {
			folder := filepath.Join(work, fmt.Sprint(n, "-", i))
			args := []string{"export", "--kernels", "-o", folder, "--dataset=" + dataset}
			export := exec.CommandContext(ctx, o.suite, append(args, o.selection...)...)
			export.Env = slices.Concat(os.Environ(), []string{"OPENCL_LAYERS=" + layer}, cards[name].Settings())
			// Where the loader ignores layers, no device has this name.
			export.Args = append(export.Args, "--device="+cards[name].Name)
			said, err := export.CombinedOutput()
			// The folder appears whole or not at all. If it has, the only error is that the card skips every case.
			if entries, _ := os.ReadDir(folder); err != nil && (len(entries) == 0 || export.ProcessState.ExitCode() != 2) {
				return nil, fmt.Errorf("planning for %s: %w\n%s", name, err, bytes.TrimSpace(said))
			}
			for line := range strings.Lines(string(said)) {
				fmt.Fprintf(out, "%s: %s", name, strings.TrimPrefix(line, "suite: "))
			}
			more, err := collect(name, folder, distinct)
			if err != nil {
				return nil, err
			}
			programs = append(programs, more...)
		}
	}
	if len(programs) == 0 {
		return nil, errors.New("every case is skipped on every card")
	}
	return programs, nil
}

// collect adds the cases under root to the programs in distinct, and returns those that are new.
func collect(card, root string, distinct map[string]*program) (added []*program, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "launched.txt" {
			return err
		}
		id := filepath.Dir(path)
		var texts [3]string
		for i, name := range []string{sourceFile, "options.txt", entry.Name()} {
			text, err := os.ReadFile(filepath.Join(root, id, name))
			if err != nil {
				return fmt.Errorf("%s has no source in OpenCL C", id)
			}
			texts[i] = string(text)
		}
		source, options, launched := texts[0], strings.TrimSpace(texts[1]), strings.Fields(texts[2])
		key := options + "\n" + source
		p := distinct[key]
		if p == nil {
			p = &program{card: card, folder: filepath.Join(root, id), options: options, launched: map[string][]string{}}
			distinct[key], added = p, append(added, p)
		}
		p.cases, p.launched[id] = append(p.cases, id), launched
		return nil
	})
	return added, err
}
