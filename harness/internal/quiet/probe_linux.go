package quiet

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// mostProbed bounds the cost of a probe on a large machine.
const mostProbed = 8

// Probe returns the mean time of a short loop on this process's cores, or 0 if it cannot choose a
// core. It visits them one after another, so that it never disturbs itself.
func Probe() int64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	allowed, cores := allowedCores()
	if len(cores) == 0 {
		return 0
	}
	defer func() { _ = unix.SchedSetaffinity(0, &allowed) }()
	visits := min(len(cores), mostProbed)
	var sum time.Duration
	for visit := range visits {
		if unix.SchedSetaffinity(0, only(cores[visit*len(cores)/visits])) != nil {
			return 0
		}
		start := time.Now()
		fillCore()
		sum += time.Since(start)
	}
	return sum.Nanoseconds() / int64(visits)
}

// fillCore keeps all of a core's integer units busy for some 50 µs. So it slows down when the core's
// other hardware thread has work, which a chain of dependent steps would hardly feel.
//
//go:noinline
func fillCore() uint64 {
	const steps = 100_000
	var a, b, c, d, e, f uint64
	for i := range uint64(steps) {
		a += i
		b ^= i
		c += a
		d ^= b
		e += c
		f ^= d
	}
	return e + f
}

func allowedCores() (set unix.CPUSet, cores []int) {
	if unix.SchedGetaffinity(0, &set) != nil {
		return set, nil
	}
	for core := 0; len(cores) < set.Count(); core++ {
		if set.IsSet(core) {
			cores = append(cores, core)
		}
	}
	return set, cores
}

func only(core int) *unix.CPUSet {
	var set unix.CPUSet
	set.Set(core)
	return &set
}
