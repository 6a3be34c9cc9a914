package hostnoise

import (
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAProbeLeavesTheThreadItsCores(t *testing.T) {
	runtime.LockOSThread()
	_, before := allowedCores()
	got := new(Prober).Probe()
	if _, after := allowedCores(); !slices.Equal(after, before) || got.ProbeNS <= 0 || len(before) > 1 && got.ExchangeNS <= 0 {
		t.Errorf("got %+v, and the cores went from %v to %v", got, before, after)
	}
}

func TestASpinningThreadIsBusy(t *testing.T) {
	var stop atomic.Bool
	defer stop.Store(true)
	id := make(chan int, 1)
	go func() {
		runtime.LockOSThread()
		for id <- unix.Gettid(); !stop.Load(); {
			timeOf(fillCore)
		}
	}()
	// Go's scheduler parks it now and then.
	for thread, deadline := <-id, time.Now().Add(time.Minute); !isBusy(thread); {
		if time.Now().After(deadline) {
			t.Fatal("it never counts as busy")
		}
	}
}

func TestAThreadThatARuntimeHasPinnedStillSeesEveryCore(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	unpin, all := allowedCores()
	defer unpin()

	moveTo(all[0])
	restore, seen := allowedCores()
	moveTo(all[len(all)-1])
	restore()
	if now := affinity(); !slices.Equal(seen, all) || now != *only(all[0]) {
		t.Errorf("it sees the cores %v of %v, and is left with %d", seen, all, now.Count())
	}
}
