package quiet

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// KeepAwake keeps this process's cores from sleeping until stop is called. It spins on each at the
// idle priority, which gives way to any other work at once.
//
// A process with a quota of CPU time goes without, because the spinning would use that up.
func KeepAwake() (stop func()) {
	_, cores := allowedCores()
	if runtime.GOMAXPROCS(0) < len(cores) {
		return func() {}
	}
	c := threads()
	// The locks are never freed: on a busy machine, a thread may take its last look much later.
	locks := make([]uintptr, len(cores))
	for i, core := range cores {
		locks[i] = c.spinOn(core)
	}
	return func() {
		for _, lock := range locks {
			c.unlock(lock)
		}
	}
}

// posix holds the C library's functions. The spinning is that of C threads which wait for a spin
// lock. They use the processor's pause instruction, and Go's collector never has to wait for them.
type posix struct {
	allocate    func(size uintptr) uintptr
	initLock    func(lock uintptr, shared int32) int32
	lock        func(lock uintptr) int32
	unlock      func(lock uintptr) int32
	create      func(thread *uintptr, attributes, start, argument uintptr) int32
	detach      func(thread uintptr) int32
	setPolicy   func(thread uintptr, policy int32, priority *int32) int32
	setCores    func(thread, size uintptr, set *unix.CPUSet) int32
	lockAddress uintptr
}

var threads = sync.OnceValue(func() *posix {
	c := &posix{}
	for name, function := range map[string]any{
		"malloc": &c.allocate, "pthread_spin_init": &c.initLock, "pthread_spin_lock": &c.lock, "pthread_spin_unlock": &c.unlock,
		"pthread_create": &c.create, "pthread_detach": &c.detach,
		"pthread_setschedparam": &c.setPolicy, "pthread_setaffinity_np": &c.setCores,
	} {
		purego.RegisterLibFunc(function, purego.RTLD_DEFAULT, name)
	}
	c.lockAddress, _ = purego.Dlsym(purego.RTLD_DEFAULT, "pthread_spin_lock")
	return c
})

// spinOn starts a thread that spins on a core, and returns the lock whose release ends it.
func (c *posix) spinOn(core int) (lock uintptr) {
	const lockBytes = 64
	lock = c.allocate(lockBytes)
	c.initLock(lock, 0)
	c.lock(lock)
	var thread uintptr
	if c.create(&thread, 0, c.lockAddress, lock) != 0 {
		return lock
	}
	if c.setCores(thread, unsafe.Sizeof(unix.CPUSet{}), only(core)) != 0 || c.setPolicy(thread, unix.SCHED_IDLE, new(int32)) != 0 {
		// At the usual priority it would take time from the kernels.
		c.unlock(lock)
	}
	c.detach(thread)
	return lock
}
