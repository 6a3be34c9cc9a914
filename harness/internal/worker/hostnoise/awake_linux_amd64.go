package hostnoise

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// KeepAwake keeps this process's cores from sleeping until stop is called. It spins on each at the
// idle priority, which gives way at once to the kernels' threads.
//
// A process with a quota of CPU time goes without, because the spinning would use that up.
func KeepAwake() (stop func()) {
	_, cores := allowedCores()
	if hasQuota(len(cores)) {
		return func() {}
	}
	c := threads()
	// The flag is never freed, because on a busy machine a spinning thread may read it much later.
	stopped := c.allocate(1, unsafe.Sizeof(int32(0)))
	var spinners []uintptr
	stop = sync.OnceFunc(func() {
		for _, thread := range spinners {
			// On a busy machine, the normal priority lets the thread end a second sooner. Most users may not raise it,
			// which is fine.
			c.setPolicy(thread, unix.SCHED_NORMAL, new(int32))
			c.detach(thread)
		}
		stopped.Store(1)
	})
	for _, core := range cores {
		var thread uintptr
		if c.create(&thread, 0, spinAddress, stopped) != 0 {
			break
		}
		spinners = append(spinners, thread)
		if c.setPolicy(thread, unix.SCHED_IDLE, new(int32)) != 0 ||
			c.setCores(thread, unsafe.Sizeof(unix.CPUSet{}), only(core)) != 0 {
			// At the normal priority, the thread would take time from the kernels.
			stop()
			break
		}
	}
	return stop
}

func hasQuota(cores int) bool {
	// Go finds the CPU quota of any control group, but rounds it up to at least two cores. These files are a
	// container's own, and begin with a number only if it has a quota.
	for _, path := range []string{"/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us"} {
		text, _ := os.ReadFile(path)
		var quota uint
		if _, err := fmt.Sscan(string(text), &quota); err == nil {
			return true
		}
	}
	return runtime.GOMAXPROCS(0) < cores
}

// spinAddress is the address of the spin loop, which the assembly file sets.
var spinAddress uintptr

// posix holds the C library's functions. The spinning threads are pthreads, because Go's garbage collector would wait
// for a goroutine whose thread gets no time.
type posix struct {
	allocate  func(count, size uintptr) *atomic.Int32
	create    func(thread *uintptr, attributes, start uintptr, argument *atomic.Int32) int32
	detach    func(thread uintptr) int32
	setPolicy func(thread uintptr, policy int32, priority *int32) int32
	setCores  func(thread, size uintptr, set *unix.CPUSet) int32
}

var threads = sync.OnceValue(func() *posix {
	c := &posix{}
	for name, function := range map[string]any{
		"calloc": &c.allocate, "pthread_create": &c.create, "pthread_detach": &c.detach,
		"pthread_setschedparam": &c.setPolicy, "pthread_setaffinity_np": &c.setCores,
	} {
		purego.RegisterLibFunc(function, purego.RTLD_DEFAULT, name)
	}
	return c
})
