package quiet

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAProbeLeavesTheThreadItsCores(t *testing.T) {
	runtime.LockOSThread()
	_, before := allowedCores()
	got := Probe()
	if _, after := allowedCores(); !slices.Equal(after, before) || got.ProbeNS <= 0 || len(before) > 1 && got.ExchangeNS <= 0 {
		t.Errorf("got %+v, and the cores went from %v to %v", got, before, after)
	}
}

func idleThreads(t *testing.T) (count int) {
	entries, err := os.ReadDir("/proc/self/task")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		id, _ := strconv.Atoi(entry.Name())
		if attributes, err := unix.SchedGetAttr(id, 0); err == nil && attributes.Policy == unix.SCHED_IDLE {
			count++
		}
	}
	return count
}

func TestEachCoreGetsAnIdleThreadUntilTheStop(t *testing.T) {
	_, cores := allowedCores()
	if runtime.GOMAXPROCS(0) < len(cores) {
		t.Skip("the process has a quota of CPU time")
	}
	stop := KeepAwake()
	if got := idleThreads(t); got != len(cores) {
		t.Errorf("%d idle threads on %d cores", got, len(cores))
	}
	stop()
	for deadline := time.Now().Add(time.Minute); idleThreads(t) > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the threads still spin")
		}
	}
}
