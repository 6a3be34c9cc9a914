package worker

import (
	"runtime"
	"sync/atomic"
	"time"

	"clsuite/datasets"
	"clsuite/harness/internal/record"
)

// controlSink keeps the compiler from dropping the loop.
var controlSink atomic.Uint64

// control times a fixed loop on every core of the host. It involves no OpenCL, so when it slows
// down, the machine is to blame and not the runtime.
func control() int64 {
	const steps, repeats = 1 << 20, 5
	times := make([]int64, repeats)
	for i := range times {
		start := time.Now()
		datasets.Parallel(runtime.GOMAXPROCS(0), func(core, _ int) {
			var sum uint64
			for step := range steps {
				sum += datasets.Seed(core).Bits(step)
			}
			controlSink.Add(sum)
		})
		times[i] = time.Since(start).Nanoseconds()
	}
	return int64(record.Median(times))
}
