package hostnoise

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Control times a fixed loop on every core at once, and returns the slowest core's time. It involves
// no OpenCL, so when it slows down, the machine is to blame and not the runtime.
//
// It lasts about 10 ms, which is several of the scheduler's time slices. A probe is too short to feel
// another process, because it slips in between that one's slices.
func Control() int64 {
	_, cores := allowedCores()
	times := make([]time.Duration, runtime.GOMAXPROCS(0))
	var ready atomic.Int64
	var threads sync.WaitGroup
	for thread := range times {
		threads.Go(func() {
			// Left to the scheduler, two threads often share a core for this long. The thread ends with
			// its goroutine, and so does its pinning.
			runtime.LockOSThread()
			if len(times) == len(cores) {
				moveTo(cores[thread])
			}
			ready.Add(1)
			for ready.Load() < int64(len(times)) {
				continue
			}
			times[thread] = timeOf(chain)
		})
	}
	threads.Wait()
	return max(1, slices.Max(times).Nanoseconds())
}

// chain takes steps of which each needs the one before. That leaves most of a core free, so its time
// follows the clock rate and the share of the core's time, whatever the other hardware thread does.
//
//go:noinline
func chain() uint64 {
	const steps = 12_000_000
	power := uint64(3)
	for range steps {
		power *= power
	}
	return power
}
