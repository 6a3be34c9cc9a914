package worker

import (
	"runtime"
	"sync/atomic"
	"time"

	"clsuite/datasets"
)

// controlSink keeps the compiler from dropping the loop.
var controlSink atomic.Uint64

// control times a fixed loop on every core of the host. It involves no OpenCL, so when it slows
// down, the machine is to blame and not the runtime.
//
// The loop lasts about 10 ms, which is several of the scheduler's time slices. A shorter one would
// often slip in between a busy neighbour's.
func control() int64 {
	const steps = 1 << 22
	start := time.Now()
	datasets.Parallel(runtime.GOMAXPROCS(0), func(core, _ int) {
		var sum uint64
		for step := range steps {
			sum += datasets.Seed(core).Bits(step)
		}
		controlSink.Add(sum)
	})
	return time.Since(start).Nanoseconds()
}
