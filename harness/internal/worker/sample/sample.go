// Package sample times a session's executions, by the best method that the runtime can be trusted with.
package sample

import (
	"clsuite/harness/internal/device/telemetry"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
	"clsuite/harness/internal/worker/execute"
	"clsuite/harness/internal/worker/hostnoise"
	"clsuite/harness/internal/worker/lockstep"
)

// A Checker acts around every execution that a Sampler runs, outside the timed region.
type Checker interface {
	Before() error
	After() error
	// CheckInputs reads all the inputs, which changes what the cache holds.
	CheckInputs() error
}

// An Execution is one run of the job's steps.
type Execution struct{ execute.Timing }

func (e Execution) wallClockNS() int64 { return max(1, e.Ended.Sub(e.Began).Nanoseconds()) }

// A Sampler takes one round's samples.
type Sampler struct {
	Session  *execute.Session
	Card     telemetry.Card
	Settings record.Settings
	Plan     protocol.Sampling
	Checker  Checker
	Partner  lockstep.Partner
	// Case gets the method, the stages and the warnings, and Round the times.
	Case  *record.Case
	Round *record.Round

	// flush is nil if the cache stays warm.
	flush   func() error
	blocker *blocker
	clock   clockCheck
	// turns is set while the samples alternate with another worker's.
	turns         *lockstep.Turns
	letCoresSleep func()
}

// Run takes the samples, and then the stages' times.
func (s *Sampler) Run() error {
	return s.inLockStep(func() error { return s.watchingForNeighbours(s.run) })
}

func (s *Sampler) run() error {
	if s.Plan.KeepAwake {
		s.letCoresSleep = hostnoise.KeepAwake()
		// The closure reads the field late, because a nap replaces letCoresSleep.
		defer func() { s.letCoresSleep() }()
	}
	if err := s.prepareCache(); err != nil {
		return err
	}
	if err := s.chooseMethod(); err != nil {
		return err
	}
	if err := warmUpQuota().Repeat(s.warmUp); err != nil {
		return err
	}
	take := s.takeQuietly
	if s.turns != nil {
		take = s.takeInTurn
	}
	for {
		method := s.Case.TimingMethod
		if err := s.sampleOnce(take); err != nil {
			return err
		}
		if method == s.Case.TimingMethod {
			return s.timeStages()
		}
		s.Round.SamplesNS, take = nil, s.takeQuietly
	}
}

// chooseMethod starts with the best method, or with the method of the case's earlier rounds.
func (s *Sampler) chooseMethod() (err error) {
	switch earlier := s.Plan.Method; {
	case s.Session.Job.TimesCalls():
		s.Case.TimingMethod = record.WallClock
	case !s.Session.Profiles():
		s.useWallClock("the device has no profiling queue")
	case earlier == record.WallClock, earlier == record.Events:
		s.Case.TimingMethod = earlier
	// Gating needs a GPU, and is impossible if the host has to wait for the device in the middle of a sample.
	case s.Session.Device.Type != "gpu" || s.Session.Job.HostWaits():
		s.Case.TimingMethod = record.Events
	default:
		s.Case.TimingMethod = record.GatedEvents
		s.blocker, err = newBlocker(s.Session)
	}
	return err
}

func (s *Sampler) useWallClock(cause string) {
	s.Case.Warn(record.WallClockFallback, cause+", so these are wall-clock times, which include the cost of launching")
	s.Case.TimingMethod, s.blocker = record.WallClock, nil
}

func (s *Sampler) dropBlocker() {
	s.Session.Job.Note("the blocking kernel ended before the launches were enqueued, " +
		"so the times include waits for the host")
	s.Case.TimingMethod, s.blocker = record.Events, nil
}

func (s *Sampler) warmUp() error {
	e, err := s.executeBlocked()
	if err == nil && s.blocker != nil && !e.Blocked {
		s.dropBlocker()
	}
	return err
}

// sampleOnce takes samples by the present method, and moves to the next if this one has failed.
// take's measure returns 0 for a sample that it refuses.
func (s *Sampler) sampleOnce(take func(measure func() (int64, error)) error) error {
	byWallClock := s.Case.TimingMethod == record.WallClock
	var good, impossible, unblocked int
	err := take(func() (int64, error) {
		e, err := s.executeBlocked()
		if byWallClock {
			return e.wallClockNS(), err
		}
		start, end, possible := e.extent()
		switch {
		case !possible:
			impossible++
		case s.blocker != nil && !e.Blocked:
			unblocked++
		default:
			good++
			return end - start, err
		}
		return 0, err
	})
	// The card is still in the state that the samples left, and reading it now cannot disturb a sample.
	s.Round.Telemetry = s.Card.Read()
	if err != nil || byWallClock {
		return err
	}
	if impossible >= good+unblocked {
		s.useWallClock("the runtime's event times are impossible")
		return nil
	}
	fault, err := s.clockFault()
	switch {
	case err != nil:
		return err
	case fault != "":
		s.useWallClock(fault)
	case unblocked >= good:
		s.dropBlocker()
	case impossible > 0:
		s.Case.Warn(record.SamplesRefused, "samples with impossible event times were refused")
	}
	return nil
}

// executeBlocked repeats an execution with a longer blocking kernel, until that kernel outlasts the enqueueing or
// reaches its limit.
func (s *Sampler) executeBlocked() (Execution, error) {
	for {
		e, err := s.execute(false)
		if err != nil || s.blocker == nil || e.Blocked || !s.blocker.lengthen(e.Enqueued.Sub(e.Began)) {
			return e, err
		}
	}
}

// execute runs and checks an execution.
func (s *Sampler) execute(everyStep bool) (Execution, error) {
	e, err := s.executeUnchecked(everyStep)
	if err == nil {
		err = s.Checker.After()
	}
	if err == nil {
		err = s.checkInputs()
	}
	return e, err
}

func (s *Sampler) executeUnchecked(everyStep bool) (e Execution, err error) {
	// The flush comes last, since poisoning touches the cache too.
	if err = s.Checker.Before(); err == nil && s.flush != nil {
		err = s.flush()
	}
	if err != nil {
		return e, err
	}
	if options, b := (execute.Options{EveryStep: everyStep}), s.blocker; b == nil {
		e.Timing, err = s.Session.Run(options)
	} else {
		e.Timing, err = b.RunBehind(uint32(float64(b.length)/b.nsPerTurn), options)
	}
	if err == nil {
		s.clock.observe(e)
	}
	return e, err
}

// timeStages finds each stage's time, in executions of its own.
func (s *Sampler) timeStages() error {
	j := s.Session.Job
	if s.Case.TimingMethod == record.WallClock || len(j.Steps) == 1 && j.Steps[0].Loop == nil && len(j.Chunks) == 0 {
		return nil
	}
	times := map[string][]int64{}
	repeats := s.stageQuota()
	if len(j.Chunks) > 0 {
		// A chunk's time can reject a device, so it gets as much evidence as the sample's.
		repeats = s.sampleQuota()
	}
	err := repeats.Repeat(func() error {
		e, err := s.execute(true)
		if _, _, possible := e.extent(); err != nil || !possible {
			return err
		}
		sums := map[string]int64{}
		for _, span := range e.Spans {
			if _, seen := sums[span.Stage]; !seen && len(times) == 0 {
				bytes, isChunk := j.Chunks[span.Stage]
				s.Case.Stages = append(s.Case.Stages,
					record.Stage{Name: span.Stage, Bytes: bytes, Overlaps: isChunk && s.Session.Overlaps()})
			}
			sums[span.Stage] += span.End - span.Start
		}
		for stage, sum := range sums {
			times[stage] = append(times[stage], sum)
		}
		return nil
	})
	s.Round.StagesNS = map[string]float64{}
	for stage, sums := range times {
		s.Round.StagesNS[stage] = stats.Median(sums)
	}
	return err
}
