package hostnoise

import "golang.org/x/sys/unix"

// allowedCores lists the cores that this thread may use. restore allows them all again.
func allowedCores() (restore func(), cores []int) {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return func() {}, nil
	}
	for core := 0; len(cores) < set.Count(); core++ {
		if set.IsSet(core) {
			cores = append(cores, core)
		}
	}
	return func() { _ = unix.SchedSetaffinity(0, &set) }, cores
}

// moveTo pins this thread to a core. Where that is forbidden, the thread is timed where it is.
func moveTo(core int) { _ = unix.SchedSetaffinity(0, only(core)) }

func only(core int) *unix.CPUSet {
	var set unix.CPUSet
	set.Set(core)
	return &set
}
