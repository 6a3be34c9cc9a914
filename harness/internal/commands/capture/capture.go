// Package capture runs a program under the recording layer, and turns its kernels into benchmarks.
package capture

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/commands"
	"clsuite/harness/internal/commands/capture/folder"
	"clsuite/harness/internal/commands/capture/layer"
	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/doc"
	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/measure"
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
	devices []record.Device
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
)

// A Kernel is one of the program's, and what became of it.
type Kernel struct {
	spool.Kernel
	Status Status
	// Folder is its benchmark's path, and Launch the number of the launch that is there.
	Folder string
	Launch int
	// Messages give the reason for the status, and then notes.
	Messages []string
}

// Begin prepares a capture into dir.
func Begin(ctx context.Context, dir string, settings spool.Settings) (c *Capture, err error) {
	c = &Capture{dir: dir, spool: spool.Spool{Settings: settings}}
	scratch, remove, err := target.Scratch(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	c.spool.Dir = scratch
	c.Close = func() {
		_ = c.library.Close()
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
	// Where this fails, the program may still have its own way to a device.
	listing, _ := measure.Devices(ctx, nil)
	c.devices = listing.Devices
	return c, nil
}

var unfitForFolder = regexp.MustCompile(`[^A-Za-z0-9_]`)

// Collect writes and replays a folder for each wanted kernel, with these settings. If ctx ends,
// the remaining folders are written and not replayed. The kernels with the most time come first.
func (c *Capture) Collect(ctx context.Context, a *commands.App, settings record.Settings) ([]Kernel, error) {
	const longestName = 128
	found, err := c.spool.Kernels()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(c.dir)
	taken, earlier := folder.Names{}, map[string]bool{}
	for _, entry := range entries {
		taken[strings.ToLower(entry.Name())], earlier[entry.Name()] = true, true
	}
	kernels := make([]Kernel, len(found))
	for i := range found {
		k := &kernels[i]
		switch k.Kernel = found[i]; {
		case !k.Wanted:
		case k.File == "":
			k.Status, k.Messages = NotCaptured, []string{k.Refusal}
		default:
			if doc.IsTerminal(a.Stderr) && ctx.Err() == nil {
				a.Say("replaying %s", k.Name)
			}
			name := unfitForFolder.ReplaceAllString(k.Name[:min(len(k.Name), longestName)], "_")
			c.collect(ctx, k, filepath.Join(c.dir, taken.Take(name, "-", "")), replay{app: a, settings: settings})
			if earlier[name] && k.Folder != "" {
				k.Messages = append(k.Messages, filepath.Join(c.dir, name)+" was there already, and is left as it is")
			}
		}
	}
	slices.SortStableFunc(kernels, func(a, b Kernel) int { return cmp.Compare(b.NS, a.NS) })
	return kernels, err
}

func (c *Capture) collect(ctx context.Context, k *Kernel, dir string, r replay) {
	launch, err := k.Read()
	// The disk then never holds much more than the limit.
	_ = os.Remove(k.File)
	if err == nil {
		err = os.Mkdir(dir, 0o777)
	}
	if err != nil {
		k.Status, k.Messages = NotCaptured, []string{err.Error()}
		return
	}
	r.saveTo = filepath.Join(c.spool.Dir, "replay")
	if r.Folder, err = folder.New(context.WithoutCancel(ctx), dir, k.Kernel, launch); err == nil {
		r.settings.Device, r.elsewhere = c.deviceLike(launch.Recording)
		k.Status, err = r.run(ctx)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		k.Status, k.Messages = NotCaptured, []string{err.Error()}
		return
	}
	k.Folder, k.Launch, k.Messages = dir, launch.Launch, slices.Concat(r.messages, r.Notes)
	if k.Atypical != "" {
		k.Messages = append(k.Messages, "this is not one of the launches that took the most time, since for those "+k.Atypical)
	}
}

// deviceLike returns the selector of the device on which a launch ran, or else that of the default.
func (c *Capture) deviceLike(was record.Recording) (selector string, elsewhere bool) {
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	for _, d := range c.devices {
		if same(d.Name, was.Device) && same(d.Platform, was.Platform) && same(d.DriverVersion, was.DriverVersion) && d.Unusable == "" {
			return fmt.Sprint(d.Index), false
		}
	}
	return "", true
}
