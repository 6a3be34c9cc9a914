package capture

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"clsuite/harness/internal/commands/capture/spool"
	"clsuite/internal/shell"
)

// reportsAtOnce matches the platform and the version of runtimes that report a launch's end before they start the next.
// OpenCL does not ask for that: PoCL 7.1 calls back from a thread of its own, which may be hundreds of launches behind.
var reportsAtOnce = regexp.MustCompile(`^(Portable Computing Language/[1-5]\.|Intel\(R\) OpenCL/)`)

// mayLackReports reports whether launches that had finished may be among those that are counted as unfinished.
// It needs the kernels' recordings, so call it before those are removed.
func (c *Capture) mayLackReports(kernels []spool.Kernel) bool {
	var unfinished uint64
	for _, k := range kernels {
		unfinished += k.Unfinished()
	}
	// A program that exits waits for the reports.
	if !c.ending.crashed() || unfinished <= 1 {
		return false
	}
	at := slices.IndexFunc(kernels, func(k spool.Kernel) bool { return k.Unfinished() > 0 && k.File != "" })
	if at < 0 {
		return true
	}
	launch, err := kernels[at].Read()
	return err != nil || !reportsAtOnce.MatchString(launch.Platform+"/"+launch.DriverVersion)
}

// missedLaunches names the launches of a kernel that its folder, if it has one, could not stand for.
func (c *Capture) missedLaunches(k *Kernel, lacksReports bool) (messages []string) {
	if k.InCommandBuffers > 0 && k.Launches > k.InCommandBuffers {
		messages = append(messages, fmt.Sprintf("%d of its launches are in command buffers, and are neither recorded nor timed", k.InCommandBuffers))
	}
	// On a GPU a bad access gives the program an error, and not a signal.
	if c.ending.code == 0 || c.ending.interrupted.Load() || k.Unfinished() == 0 {
		return messages
	}
	launch := cmp.Or(k.Oldest, k.Finished+1)
	message := fmt.Sprintf("launch %d was not reported finished when the program failed", launch)
	if lacksReports {
		message += ". The runtime may report late, so a later launch or another kernel may be the cause"
	} else if k.Oldest != 0 {
		message += ". It is the oldest such launch, and so the likeliest cause"
	}
	switch {
	case k.File == "" && c.spool.Launch == 0:
		// The kernel cannot be recorded, or there is a reference already.
	case lacksReports:
		message += ". To find the cause, capture again with --reference-device 0, which saves every launch"
	case c.spool.Launch != launch:
		message += fmt.Sprintf(". To get its folder, capture again with %s --launch %d", shell.Join("--kernel", k.Name), launch)
	}
	return append(messages, message)
}
