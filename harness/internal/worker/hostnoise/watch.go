// Package hostnoise keeps the host's own noise out of a CPU device's samples. docs/method.md gives the
// reasons.
package hostnoise

import (
	"cmp"
	"slices"
	"time"
)

// enough undisturbed readings make a median.
const enough = 3

// A Reading is a time, with the conditions just before and just after it.
type Reading struct {
	NS            int64
	Before, After Conditions
}

// A Watch picks out the readings that were taken on undisturbed cores. It looks only at the probes and never at the
// times, so a kernel that is sometimes slow keeps its slow samples.
type Watch struct {
	Probe func() Conditions
	// Pause lets a moment pass, in which the conditions may change.
	Pause func()
	// Wanted holds the fastest probe known and the usual exchange time. Either is 0 if it is not known.
	Wanted Conditions
	// Patience is what is left of the time for waiting and for measuring again.
	Patience time.Duration
	// MostWasted bounds the time spent on extra readings that begin undisturbed and end disturbed. A long kernel can
	// disturb the cores by itself, and then waiting does not help.
	MostWasted time.Duration
}

// Readings calls measure as often as repeat decides, and returns the undisturbed readings. If those
// are too few, it waits for quiet and takes more. When its patience ends first, it returns the nearly
// undisturbed ones, or all. A time of 0 is no reading.
func (w *Watch) Readings(repeat func(func() error) error, measure func() (int64, error)) ([]Reading, error) {
	var all []Reading
	now := w.probe()
	take := func() error {
		ns, err := measure()
		before := now
		if now = w.probe(); ns > 0 {
			all = append(all, Reading{ns, before, now})
		}
		return err
	}
	if err := repeat(take); err != nil {
		return nil, err
	}

	deadline := time.Now().Add(w.Patience)
	defer func() { w.Patience = max(0, time.Until(deadline)) }()
	var wasted time.Duration
	for wanted := min(enough, len(all)); len(w.undisturbed(all, Strict)) < wanted; {
		switch began := time.Now(); {
		case !began.Before(deadline), wasted > w.MostWasted:
			if nearly := w.undisturbed(all, Loose); len(nearly) >= wanted {
				return nearly, nil
			}
			return all, nil
		case w.disturbed(now, Strict):
			w.Pause()
			now = w.probe()
		default:
			if err := take(); err != nil {
				return nil, err
			}
			if w.disturbed(now, Strict) {
				wasted += time.Since(began)
			}
		}
	}
	return w.undisturbed(all, Strict), nil
}

func (w *Watch) probe() Conditions {
	now := w.Probe()
	if w.Wanted.ProbeNS == 0 || now.ProbeNS < w.Wanted.ProbeNS {
		w.Wanted.ProbeNS = now.ProbeNS
	}
	return now
}

func (w *Watch) disturbed(now Conditions, tolerance Tolerance) bool {
	return !now.Like(Conditions{w.Wanted.ProbeNS, cmp.Or(w.Wanted.ExchangeNS, now.ExchangeNS)}, tolerance)
}

func (w *Watch) undisturbed(all []Reading, tolerance Tolerance) []Reading {
	return slices.DeleteFunc(slices.Clone(all), func(r Reading) bool {
		return w.disturbed(r.Before, tolerance) || w.disturbed(r.After, tolerance)
	})
}
