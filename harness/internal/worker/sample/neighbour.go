package sample

import (
	"math"
	"time"

	"clsuite/harness/internal/record"
)

// watchingForNeighbours calls sample, and marks the round if another process was using the GPU. Its
// time slices can double every sample alike, so the samples themselves show nothing.
func (s *Sampler) watchingForNeighbours(sample func() error) error {
	if s.Session.Device.Type != "gpu" {
		return sample()
	}
	before := s.Card.Processes()
	if err := sample(); err != nil {
		return err
	}
	if max(before, s.Card.Processes()) > 1+s.Plan.Companions {
		s.markShared("another process had a context on this GPU")
		return nil
	}
	// Not every card has a list of processes, and a container may hide those outside it.
	if s.Case.TimingMethod == record.WallClock {
		return nil
	}
	spinner, err := newBlocker(s.Session)
	if err != nil {
		return err
	}
	sliced, err := timeSliced(spinner.Time)
	if sliced {
		s.markShared("another process was taking time slices on this GPU")
	}
	return err
}

func (s *Sampler) markShared(evidence string) {
	s.Round.SharedDevice = true
	s.Case.Warn(record.SharedDevice, evidence+", so the times may be too long")
}

// timeSliced reports whether another process shares the GPU. It tests whether a spin that spans several time slices
// takes longer per iteration than a spin within one slice. An idle GPU passes at the first try.
func timeSliced(spin func(turns uint32) (ns int64, err error)) (bool, error) {
	const (
		shortTurns, tries = 20_000, 3
		// NVIDIA's slices last about 2 ms.
		long      = 8 * time.Millisecond
		stretched = 1.25
	)
	nsPerTurn := math.Inf(1)
	for range tries {
		ns, err := spin(shortTurns)
		if err != nil || ns < shortTurns/10 {
			// A timer that is this coarse tells nothing.
			return false, err
		}
		nsPerTurn = min(nsPerTurn, float64(ns)/shortTurns)
	}
	for range tries {
		ns, err := spin(uint32(float64(long) / nsPerTurn))
		if err != nil || float64(ns) < stretched*float64(long) {
			return false, err
		}
	}
	return true, nil
}
