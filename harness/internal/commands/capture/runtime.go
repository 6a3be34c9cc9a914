package capture

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/shell"
)

// A Runtime is the way from this process to the device that a program used.
type Runtime struct {
	// Env is added to a worker's environment.
	Env []string
	// Device selects the device. It is "" if there is no way to it, and then Env is empty.
	Device string
	// IsDefault is set if a command finds the device without Device, given Env.
	IsDefault bool
}

// RuntimeOf finds the device on which a launch ran. The program may have had another environment than this process,
// and another OpenCL library.
func (c *Capture) RuntimeOf(ctx context.Context, launch *spool.Launch) Runtime {
	var nearest Runtime
	env := c.changedVariables(launch.Process)
	for _, env := range [][]string{env, append(slices.Clone(env), "SUITE_OPENCL_LIBRARY="+launch.Process.Library), nil} {
		devices := c.devicesWith(ctx, env)
		device, found := deviceOf(launch, devices)
		// This process's own environment is the last resort.
		if !found || env == nil && nearest.Device != "" {
			continue
		}
		usual, _, _ := measure.Choose(devices, "")
		nearest = Runtime{env, fmt.Sprint(device.Index), usual.Index == device.Index}
		if slices.ContainsFunc(device.Libraries, func(l record.Library) bool { return l.Path == launch.Process.Library }) {
			break
		}
	}
	return nearest
}

func (c *Capture) devicesWith(ctx context.Context, env []string) []record.Device {
	key := strings.Join(env, "\x00")
	if _, listed := c.devices[key]; !listed {
		// A runtime that cannot be listed has no devices.
		listing, _ := measure.Devices(ctx, env)
		c.devices[key] = listing.Devices
	}
	return c.devices[key]
}

// deviceOf tells cards of one model apart by their place in the platform.
func deviceOf(launch *spool.Launch, devices []record.Device) (device record.Device, found bool) {
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	place := 0
	for _, d := range devices {
		if !same(d.Platform, launch.Platform) {
			continue
		}
		if same(d.Name, launch.Device) && same(d.DriverVersion, launch.DriverVersion) && d.Unusable == "" && (!found || place == launch.DevicePlace) {
			device, found = d, true
		}
		place++
	}
	return device, found
}

// changedVariables returns what turns this process's environment into a captured one's, less capture's own additions.
func (c *Capture) changedVariables(process spool.Process) (changes []string) {
	here, _ := os.Getwd()
	given, has := c.environment(), map[string]bool{}
	for _, pair := range process.Environment {
		name, value, _ := strings.Cut(pair, "=")
		has[name] = true
		switch {
		case name == "LD_PRELOAD":
			value = strings.Trim(strings.ReplaceAll(value, c.preload(), ""), ": ")
		case slices.Contains(given, pair) && !measure.SteersRuntime(name), name == "PWD":
			continue
		}
		if process.Folder != here {
			value = measure.WithAbsolutePaths(name, value, process.Folder)
		}
		if own, isSet := os.LookupEnv(name); value != own || !isSet && name != "LD_PRELOAD" {
			changes = append(changes, name+"="+value)
		}
	}
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); !has[name] && measure.SteersRuntime(name) {
			changes = append(changes, name)
		}
	}
	slices.Sort(changes)
	return changes
}

// command returns the shell's words that run a command of suite on folders there.
func (r Runtime) command(name string, folders ...string) string {
	var words []string
	for _, pair := range r.Env {
		switch variable, value, isSet := strings.Cut(pair, "="); {
		case !isSet:
			words = slices.Insert(words, 0, "-u", shell.Join(variable))
		case measure.SteersRuntime(variable):
			words = append(words, variable+"="+shell.Join(value))
		}
	}
	if words != nil {
		words = slices.Insert(words, 0, "env")
	}
	words = append(words, "suite", name)
	for _, folder := range folders {
		words = append(words, shell.Path(folder))
	}
	if r.Device != "" && !r.IsDefault {
		words = append(words, "--device", r.Device)
	}
	return strings.Join(words, " ")
}
