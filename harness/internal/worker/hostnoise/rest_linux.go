package hostnoise

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// AwaitRest returns once this process's other threads sleep. Some runtimes keep spinning after a
// kernel, OpenMP's for 200 ms, and would take the cores from whoever comes next.
func AwaitRest() {
	const longest, poll = 250 * time.Millisecond, 200 * time.Microsecond
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for start := time.Now(); slices.ContainsFunc(otherThreads(), isBusy) && time.Since(start) < longest; {
		// Go's own sleep would wake its other threads.
		_ = unix.Nanosleep(new(unix.NsecToTimespec(poll.Nanoseconds())), nil)
	}
}

func otherThreads() (ids []int) {
	entries, _ := os.ReadDir("/proc/self/task")
	for _, entry := range entries {
		if id, _ := strconv.Atoi(entry.Name()); id != unix.Gettid() {
			ids = append(ids, id)
		}
	}
	return ids
}

func isBusy(thread int) bool {
	// The state follows the name, which is in parentheses.
	stat, _ := os.ReadFile("/proc/self/task/" + strconv.Itoa(thread) + "/stat")
	return strings.Contains(string(stat), ") R ") && !hasIdlePriority(thread)
}

func hasIdlePriority(thread int) bool {
	attributes, err := unix.SchedGetAttr(thread, 0)
	return err == nil && attributes.Policy == unix.SCHED_IDLE
}
