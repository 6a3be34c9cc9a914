package measure

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"clsuite/harness/internal/fileio/lock"
	"clsuite/harness/internal/record"
)

// A Host is what all the runs of one process share.
type Host struct {
	version string
	// noise is shared by all runs. If two runs under comparison each waited for a different state of the cores, a
	// chance difference would become a systematic one.
	noise noiseBudget
	// references maps a device's index to its *references, so that a device which hangs holds up no other.
	references sync.Map
	// Presence tells other processes which devices and files this one uses.
	Presence lock.Presence
}

// NewHost returns the host of a program of this version.
func NewHost(version string) *Host { return &Host{version: version} }

// Version is the program's, as results give it.
func (h *Host) Version() string { return h.version }

// HostName is the name that results give this machine. A missing host name is not an error.
func HostName() string {
	name, _ := os.Hostname()
	return cmp.Or(os.Getenv("SUITE_HOST"), os.Getenv("SLURMD_NODENAME"), name)
}

func describeHost() record.Host {
	return record.Host{
		Name: HostName(), OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: runtime.NumCPU(), Go: runtime.Version(),
		System: systemName(), Environment: runtimeVariables(os.Environ()),
	}
}

// pinning is the environment in which PoCL and Intel's runtime give each thread a core. Without it, Linux
// often wakes two of them on one core, and a short kernel takes up to twice as long by chance.
//
// PoCL pins thread i to core i whatever the process is allowed, so a confined process goes without.
var pinning = sync.OnceValue(func() []string {
	online, _ := os.ReadFile("/sys/devices/system/cpu/online")
	if strings.TrimSpace(string(online)) != fmt.Sprintf("0-%d", runtime.NumCPU()-1) {
		return nil
	}
	return []string{"POCL_AFFINITY=1", "DPCPP_CPU_CU_AFFINITY=close"}
})

// steadyMalloc is the environment in which glibc gives each large buffer pages of its own, as it does in a new
// process. Otherwise it learns from freed buffers to use its heap, and a case's alignment, and so its time, would
// depend on the cases before it.
func steadyMalloc(device record.Device) []string {
	if !device.OnHostCores() {
		return nil
	}
	return []string{"MALLOC_MMAP_THRESHOLD_=131072"}
}

// deviceKey names the physical device in locks. An index does not: under Slurm, each task's card is
// device 0.
func (r *Run) deviceKey() string {
	d := r.header.Device
	if d.Type == "cpu" {
		// Every runtime for the CPU runs on the same cores.
		return "cpu"
	}
	key := d.Card().ID()
	if key == "" {
		variables := runtimeVariables(slices.Concat(os.Environ(), r.header.Settings.Env))
		key = fmt.Sprintln(d.Index, d.Name, variables["CUDA_VISIBLE_DEVICES"], variables["ROCR_VISIBLE_DEVICES"],
			variables["GPU_DEVICE_ORDINAL"], variables["ZE_AFFINITY_MASK"])
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(key)))
}

// NoteSharing tells other runs that the device is in use, and warns if they have said the same.
// Runs see each other only if they share TMPDIR, and never on Windows.
func (t *Task) NoteSharing() {
	if !t.run.host.Presence.Announce(os.TempDir(), t.run.deviceKey()) || t.run.Operation() != record.Measuring {
		return
	}
	t.Shared = true
	// Workers take turns on a GPU through a lock, and give their own warning if that fails.
	if t.run.header.Device.Type != "gpu" {
		t.Record.Warn(record.SharedDevice, "another run of suite was using this device, which disturbs the times")
	}
}
