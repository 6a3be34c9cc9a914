// Package capture runs a program under the recording layer, and turns its kernels into benchmarks.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/manifesttext"
	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/harness/internal/commands/capture/layer"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/record"
)

// A Capture is one run of a program, from Begin to Close.
type Capture struct {
	dir string
	// Close removes what is no benchmark.
	Close func()
	spool spool.Spool
	// library is open for as long as the program may load it.
	library *os.File
	// devices holds the listing for each environment that a process had.
	devices map[string][]record.Device
	ending  ending
	// taken has the names in dir, and earlier those that were there at the start.
	taken   manifesttext.Names
	earlier map[string]bool
	// comparison is set if there is a reference.
	comparison *comparison
}

// A Status is what became of a kernel.
type Status string

// The statuses. A kernel that --kernel leaves out has none.
const (
	Captured Status = "captured"
	// Varies and Fails have a folder, which does not pass.
	Varies      Status = "varies"
	Fails       Status = "fails"
	NotCaptured Status = "not captured"
	Unchecked   Status = "not replayed"
	// Crashes and DoesNotBuild have a folder that fails as the program did.
	Crashes      Status = "crash"
	DoesNotBuild Status = "build-error"
)

// A Kernel is one of the program's, and what became of it.
type Kernel struct {
	spool.Kernel
	Status Status
	// Folder is its benchmark's path, and Launch the number of the launch that is there.
	Folder string
	Launch int
	// Runtime leads to the device that it ran on.
	Runtime Runtime
	// Messages give the reason for the status, and then notes.
	Messages []string

	// A program that does not build has one entry for all the kernels that it declares.
	build    *spool.Build
	declared []string
}

func (k Kernel) hasLaunchFolder() bool { return k.Folder != "" && k.build == nil }

func (k Kernel) matches(glob string) bool {
	return slices.ContainsFunc(append([]string{k.Name}, k.declared...), func(name string) bool {
		matches, _ := path.Match(glob, name)
		return matches
	})
}

// Begin prepares a capture into dir.
func Begin(ctx context.Context, dir string, settings spool.Settings) (c *Capture, err error) {
	c = &Capture{dir: dir, spool: spool.Spool{Settings: settings}, devices: map[string][]record.Device{}}
	scratch, remove, err := target.Scratch(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	c.spool.Dir, c.spool.Sources = scratch, sourcesFolder(scratch)
	c.Close = func() {
		_ = c.library.Close()
		trimSources(c.spool.Sources)
		remove()
	}
	library, err := layer.Library(ctx, scratch)
	if err == nil {
		c.library, err = os.Open(library)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

var unfitForFolder = regexp.MustCompile(`[^A-Za-z0-9_]`)

func folderName(kernel string) string {
	const longest = 128
	return unfitForFolder.ReplaceAllString(kernel[:min(len(kernel), longest)], "_")
}

// NewFolder makes an empty folder for a kernel, under a name that is not taken.
func (c *Capture) NewFolder(kernel string) (string, error) {
	if c.taken == nil {
		entries, err := os.ReadDir(c.dir)
		if err != nil {
			return "", err
		}
		c.taken, c.earlier = manifesttext.Names{}, map[string]bool{}
		for _, entry := range entries {
			c.taken[strings.ToLower(entry.Name())], c.earlier[entry.Name()] = true, true
		}
	}
	dir := filepath.Join(c.dir, c.taken.Take(folderName(kernel), "-", ""))
	return dir, os.Mkdir(dir, 0o777)
}

// Collect writes and replays a folder for each wanted kernel, with these settings. If ctx ends,
// the remaining folders are written and not replayed. The kernels with the most time come first.
func (c *Capture) Collect(ctx context.Context, a *commands.App, settings record.Settings) ([]Kernel, error) {
	found, err := c.spool.Kernels()
	if err != nil {
		return nil, err
	}
	// write gives a kernel its folder, unless fill returns an error.
	write := func(k *Kernel, fill func(context.Context, *Kernel, string, replay) error) error {
		if doc.IsTerminal(a.Stderr) && ctx.Err() == nil {
			a.Say("replaying %s", k.Name)
		}
		dir, err := c.NewFolder(k.Name)
		if err != nil {
			return err
		}
		if err := fill(ctx, k, dir, replay{app: a, settings: settings, saveTo: filepath.Join(c.spool.Dir, "replay")}); err != nil {
			_ = os.RemoveAll(dir)
			delete(c.taken, strings.ToLower(filepath.Base(dir)))
			return err
		}
		if k.Folder = dir; c.earlier[folderName(k.Name)] {
			k.Messages = append(k.Messages, filepath.Join(c.dir, folderName(k.Name))+" was there already, and is left as it is")
		}
		return nil
	}
	kernels, lacksReports := make([]Kernel, len(found)), c.mayLackReports(found)
	for i := range found {
		k := &kernels[i]
		k.Kernel = found[i]
		switch {
		case !k.Wanted:
			continue
		case c.ending.mayHaveFailed(k.Running) && write(k, c.collectCrash) == nil:
			continue
		case c.comparison != nil:
			// The judge has taken its launches.
		case k.File == "":
			k.Status, k.Messages = NotCaptured, []string{k.Refusal}
		default:
			k.refuseFor(write(k, c.collect))
		}
		k.Messages = append(k.Messages, c.missedLaunches(k, lacksReports)...)
	}
	c.adviseOnBinaries(ctx, kernels)
	for i, k := range c.failedBuilds() {
		if i < mostFailedBuilds {
			err := write(&k, c.collectBuild)
			if errors.Is(err, errInnocent) {
				continue
			}
			k.refuseFor(err)
		} else {
			k.refuseFor(fmt.Errorf("it does not build, and only %d such programs get a folder: --kernel picks others", mostFailedBuilds))
		}
		kernels = append(kernels, k)
	}
	slices.SortStableFunc(kernels, func(a, b Kernel) int { return cmp.Compare(b.NS, a.NS) })
	return kernels, err
}

// refuseFor does nothing for a nil error.
func (k *Kernel) refuseFor(err error) {
	if err != nil {
		k.Status, k.Messages = NotCaptured, []string{err.Error()}
	}
}

func (c *Capture) collect(ctx context.Context, k *Kernel, dir string, r replay) error {
	launch, err := k.Read()
	// The disk then never holds much more than the limit.
	_ = os.Remove(k.File)
	if err != nil {
		return err
	}
	if r.Folder, err = folder.New(dir, k.Kernel, launch); err != nil {
		return err
	}
	k.Runtime = r.moveTo(c.RuntimeOf(ctx, launch))
	if k.Status, err = r.run(ctx); err != nil {
		return err
	}
	k.Launch, k.Messages = launch.Launch, slices.Concat(r.messages, r.Notes)
	if k.Atypical != "" {
		k.Messages = append(k.Messages, "this is not one of the launches that took the most time, since for those "+k.Atypical)
	}
	return nil
}
