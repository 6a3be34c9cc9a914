package record

import (
	"fmt"
	"time"
)

// A Replay is what a baseline's own kernels took when they were run again, in turn with a new run's.
type Replay struct {
	// BaselineStarted tells which result was the baseline.
	BaselineStarted time.Time      `json:"baseline_started"`
	Cases           []ReplayedCase `json:"cases"`
}

// A ReplayedCase is one of the baseline's cases: its new measurement, or the reason why it has none.
type ReplayedCase struct {
	ID     string `json:"id"`
	WhyNot string `json:"why_not,omitempty"`
	Case   *Case  `json:"case,omitempty"`
}

// accept holds the replayed cases to the same rules as a result's own.
func (r *Replay) accept() error {
	if r == nil {
		return nil
	}
	for _, replayed := range r.Cases {
		if replayed.Case == nil {
			continue
		}
		if err := replayed.Case.accept(); err != nil {
			return fmt.Errorf(`in "replay": %w`, err)
		}
	}
	return nil
}
