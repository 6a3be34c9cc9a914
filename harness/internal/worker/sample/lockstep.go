package sample

import (
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
	"clsuite/harness/internal/worker/hostnoise"
	"clsuite/harness/internal/worker/lockstep"
	"clsuite/internal/hosttime"
)

// inLockStep calls use once the other side's worker is ready too, and while that one waits.
func (s *Sampler) inLockStep(use func() error) error {
	if s.Plan.Role == protocol.Alone {
		return use()
	}
	leave := s.Session.Phases.During("waiting for the other side's worker")
	s.turns = lockstep.Join(s.Partner, s.Plan.Role == protocol.Leads, protocol.LongestWait(s.Settings))
	leave()
	err := use()
	hostnoise.AwaitRest()
	if s.turns.Leave(); s.turns.Overdue() {
		s.Case.Warn(record.LockStepTimeout,
			"the other side's worker kept this one waiting, and may have disturbed its times")
	}
	return err
}

func (s *Sampler) handOver(more bool) bool {
	defer s.Session.Phases.During("waiting for the other side's worker")()
	hostnoise.AwaitRest()
	return s.turns.Pass(more)
}

// takeInTurn takes a sample in each of its turns, so that both workers feel the same
// disturbances. measure returns 0 for a sample that it refuses.
func (s *Sampler) takeInTurn(measure func() (int64, error)) error {
	// The first turn went to warming up.
	s.handOver(true)
	began := hosttime.Now()
	var spent time.Duration
	var prober hostnoise.Prober
	var probes, exchanges []int64
	for taken, more := 1, true; more; taken++ {
		start := hosttime.Now()
		if s.Settings.Cache == record.Warm {
			if err := rewarmQuota().Repeat(s.executeUntimed); err != nil {
				return err
			}
		}
		ns, err := measure()
		if err != nil {
			return err
		}
		if ns > 0 {
			s.Round.SamplesNS = append(s.Round.SamplesNS, ns)
		}
		spent += hosttime.Since(start)
		// These times may later be held against another run's, which shared no disturbance with them.
		conditions := prober.Probe()
		probes, exchanges = append(probes, conditions.ProbeNS), append(exchanges, conditions.ExchangeNS)
		// A fast side must not hold a slow one to all the samples that it could take itself.
		more = s.handOver(!s.sampleQuota().met(taken, spent) && hosttime.Since(began) < verySlow)
	}
	s.Round.ProbeNS, s.Round.ExchangeNS = int64(stats.Median(probes)), int64(stats.Median(exchanges))
	s.Round.ControlNS = hostnoise.Control()
	return nil
}
