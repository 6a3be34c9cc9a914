// Package phase knows what a worker is doing, and where its time went.
package phase

import (
	"fmt"
	"sync"
	"time"

	"clsuite/internal/hosttime"
)

// A Tracker follows one goroutine through nested phases. Any goroutine may call Describe.
type Tracker struct {
	// NS holds the time of each named phase, without that of the phases inside it.
	NS map[string]int64

	mutex    sync.Mutex
	name     string
	activity string
	// began is when the activity started, and charged is the time up to which NS is complete.
	began, charged time.Time
}

// NewTracker returns a tracker that is in no phase.
func NewTracker() *Tracker {
	return &Tracker{NS: map[string]int64{}, activity: "starting", began: hosttime.Now()}
}

// Enter starts a phase, and returns the function that ends it. The time of a phase without a name
// is not kept. activity completes the sentence "the worker was …".
func (t *Tracker) Enter(name, activity string) (leave func()) {
	outerName, outerActivity := t.name, t.activity
	t.change(name, activity)
	return func() { t.change(outerName, outerActivity) }
}

// During is Enter for an activity that belongs to the present phase.
func (t *Tracker) During(activity string) (leave func()) { return t.Enter(t.name, activity) }

// Download is Enter for a copy to the host that belongs to the present activity.
func (t *Tracker) Download() (leave func()) { return t.Enter("download", t.activity) }

func (t *Tracker) change(name, activity string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	now := hosttime.Now()
	if t.name != "" {
		t.NS[t.name] += now.Sub(t.charged).Nanoseconds()
	}
	if activity != t.activity {
		t.began = now
	}
	t.name, t.activity, t.charged = name, activity, now
}

// Describe says what is being done, and for how long it has been.
func (t *Tracker) Describe() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return fmt.Sprintf("for the last %.1f s it was %s", hosttime.Since(t.began).Seconds(), t.activity)
}
