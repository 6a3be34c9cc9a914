package sample

import (
	"time"

	"clsuite/internal/hosttime"
)

// A Quota says how often to repeat something: at least Few times and at most Many, until Enough time
// has passed. Something very slow is done once.
type Quota struct {
	Few, Many int
	Enough    time.Duration
}

const verySlow = 2 * time.Second

// A GPU needs some work before its clocks are up.
func warmUpQuota() Quota { return Quota{Few: 1, Many: 50, Enough: 15 * time.Millisecond} }

// rewarmQuota warms the caches again after the other side's turn has evicted this side's data.
func rewarmQuota() Quota { return Quota{Few: 1, Many: 50, Enough: 2 * time.Millisecond} }

func (s *Sampler) sampleQuota() Quota {
	return s.hurried(Quota{Few: 3, Many: 50, Enough: 100 * time.Millisecond})
}
func (s *Sampler) stageQuota() Quota {
	return s.hurried(Quota{Few: 1, Many: 9, Enough: 30 * time.Millisecond})
}

func (s *Sampler) hurried(q Quota) Quota {
	if s.Settings.Quick {
		q.Enough /= 4
	}
	return q
}

// Repeat calls do until the quota is met, or until it fails.
func (q Quota) Repeat(do func() error) error {
	start := hosttime.Now()
	for done := 1; ; done++ {
		if err := do(); err != nil {
			return err
		}
		if q.met(done, hosttime.Since(start)) {
			return nil
		}
	}
}

func (q Quota) met(done int, spent time.Duration) bool {
	return done >= q.Many || done >= q.Few && spent > q.Enough || spent > verySlow
}
