package datasets

import (
	"runtime"
	"sync"
)

// Fill sets every dst[i] to value(i), on all cores.
func Fill[T any](dst []T, value func(i int) T) {
	Parallel(len(dst), func(start, end int) {
		for i := start; i < end; i++ {
			dst[i] = value(i)
		}
	})
}

// Parallel cuts [0, n) into one range for each core, and returns when work has finished them all.
func Parallel(n int, work func(start, end int)) {
	parts := min(n, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for part := range parts {
		group.Go(func() { work(n*part/parts, n*(part+1)/parts) })
	}
	group.Wait()
}
