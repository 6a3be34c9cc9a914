package sample

import (
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

// This file times executions after Run, by the samples' method. None of these times is reported.

// TimeOne times one execution, which the caller must check. Unlike a sample, it cannot be taken again.
func (s *Sampler) TimeOne() (ns float64, err error) {
	e, err := s.executeUnchecked(false)
	return s.anyTime(e), err
}

// TimeMany warms up as Run does, and returns the median time of as many executions as a round has samples.
func (s *Sampler) TimeMany() (ns float64, err error) {
	if err := warmUpQuota().Repeat(s.executeUntimed); err != nil {
		return 0, err
	}
	var times []float64
	err = s.sampleQuota().Repeat(func() error {
		e, err := s.execute(false)
		times = append(times, s.anyTime(e))
		return err
	})
	return stats.Median(times), err
}

// anyTime returns an execution's time, by the host's clock if its event times are impossible.
func (s *Sampler) anyTime(e Execution) float64 {
	if start, end, possible := e.extent(); possible && s.Case.TimingMethod != record.WallClock {
		return float64(end - start)
	}
	return float64(e.wallClockNS())
}
