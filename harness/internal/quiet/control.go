package quiet

import (
	"runtime"
	"sync"
	"time"
)

// Control times a fixed loop on every core at once. It involves no OpenCL, so when it slows down,
// the machine is to blame and not the runtime.
//
// It lasts about 10 ms, which is several of the scheduler's time slices. A probe is too short to feel
// another process, because it slips in between that one's slices.
func Control() int64 {
	const repeats = 150
	_, cores := allowedCores()
	start := time.Now()
	var threads sync.WaitGroup
	for thread := range runtime.GOMAXPROCS(0) {
		threads.Go(func() {
			// Left to the scheduler, two threads often share a core for this long. The thread ends with
			// its goroutine, and so does its pinning.
			runtime.LockOSThread()
			if runtime.GOMAXPROCS(0) == len(cores) {
				moveTo(cores[thread])
			}
			for range repeats {
				fillCore()
			}
		})
	}
	threads.Wait()
	return time.Since(start).Nanoseconds()
}
