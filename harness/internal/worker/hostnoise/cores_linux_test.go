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
