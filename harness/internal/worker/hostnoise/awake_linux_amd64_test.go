package hostnoise

import (
	"slices"
	"testing"
	"time"
)

func idleThreads() int {
	return len(slices.DeleteFunc(otherThreads(), func(id int) bool { return !hasIdlePriority(id) }))
}

func TestEachCoreGetsAnIdleThreadUntilTheStop(t *testing.T) {
	_, cores := allowedCores()
	if hasQuota(len(cores)) {
		t.Skip("the process has a quota of CPU time")
	}
	stop := KeepAwake()
	if got := idleThreads(); got != len(cores) {
		t.Errorf("%d idle threads on %d cores", got, len(cores))
	}
	stop()
	for deadline := time.Now().Add(time.Minute); idleThreads() > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the threads still spin")
		}
	}
}
