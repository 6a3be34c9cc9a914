package runner

import (
	"fmt"
	"os"

	"clsuite/harness/internal/fileio/lock"
)

const sharedDevice = "another run of suite was using this device, which disturbs the times"

// noteSharing tells other runs that the device is in use, and warns if they have said the same.
func (t *Task) noteSharing() {
	device, c := t.run.header.Device, t.Record
	// Every runtime for the CPU runs on the same cores.
	name := "cpu"
	if device.Type != "cpu" {
		name = fmt.Sprint(device.Index, device.Name)
	}
	switch {
	case !lock.Contested(os.TempDir(), name) || t.run.Untimed:
	case device.Type == "gpu":
		// Workers take turns on a GPU, and themselves warn if that fails.
		t.Shared = true
	default:
		t.Shared, c.Warnings = true, union(c.Warnings, []string{sharedDevice})
	}
}
