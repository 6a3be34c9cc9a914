// Package quiet keeps the host's own noise out of a CPU device's samples. docs/method.md gives the
// reasons.
package quiet

import (
	"slices"
	"time"
)

const (
	// tolerance lets the clock rate vary. A neighbour on a core nearly doubles that core's probe.
	tolerance = 1.15
	// enough undisturbed readings make a median.
	enough = 3
	poll   = time.Millisecond
)

// A Reading is a time, with the slower of the probes just before and just after it.
type Reading struct{ NS, ProbeNS int64 }

// A Watch tells the readings that were taken on undisturbed cores from the others. It goes by the
// probe alone and never by the times, so a kernel that is slow now and then stays so.
type Watch struct {
	// Probe times a fixed piece of work, or returns 0 if it cannot.
	Probe func() int64
	// QuietNS is the least that the probe is known to take, or 0.
	QuietNS int64
	// Patience is what is left of the time for waiting and for measuring again.
	Patience time.Duration
}

// Readings calls measure as often as repeat decides, and returns the undisturbed readings. If those
// are too few, it waits for quiet and takes more. When its patience ends first, it returns all.
// A time of 0 is no reading.
func (w *Watch) Readings(repeat func(func() error) error, measure func() (int64, error)) ([]Reading, error) {
	var all []Reading
	before := w.probe()
	take := func() error {
		ns, err := measure()
		after := w.probe()
		if ns > 0 {
			all = append(all, Reading{ns, max(before, after)})
		}
		before = after
		return err
	}
	if err := repeat(take); err != nil {
		return nil, err
	}

	deadline := time.Now().Add(w.Patience)
	defer func() { w.Patience = max(0, time.Until(deadline)) }()
	for wanted := min(enough, len(all)); len(w.undisturbed(all)) < wanted; {
		switch {
		case !time.Now().Before(deadline):
			return all, nil
		case w.disturbed(before):
			time.Sleep(poll)
			before = w.probe()
		default:
			if err := take(); err != nil {
				return nil, err
			}
		}
	}
	return w.undisturbed(all), nil
}

func (w *Watch) probe() int64 {
	ns := w.Probe()
	if w.QuietNS == 0 || ns < w.QuietNS {
		w.QuietNS = ns
	}
	return ns
}

func (w *Watch) disturbed(probeNS int64) bool { return float64(probeNS) > tolerance*float64(w.QuietNS) }

func (w *Watch) undisturbed(all []Reading) []Reading {
	return slices.DeleteFunc(slices.Clone(all), func(r Reading) bool { return w.disturbed(r.ProbeNS) })
}
