package hostnoise

import "golang.org/x/sys/unix"

// atStart is read before any runtime is loaded, since Intel's pins the thread that calls it.
var atStart = affinity()

func affinity() (set unix.CPUSet) {
	_ = unix.SchedGetaffinity(0, &set)
	return set
}

// allowedCores lists the cores that this process may use. restore gives this thread its present affinity back.
func allowedCores() (restore func(), cores []int) {
	for core := 0; len(cores) < atStart.Count(); core++ {
		if atStart.IsSet(core) {
			cores = append(cores, core)
		}
	}
	now := affinity()
	return func() { _ = unix.SchedSetaffinity(0, &now) }, cores
}

// moveTo pins this thread to a core. Where that is forbidden, the thread is timed where it is.
func moveTo(core int) { _ = unix.SchedSetaffinity(0, only(core)) }

func only(core int) *unix.CPUSet {
	var set unix.CPUSet
	set.Set(core)
	return &set
}
