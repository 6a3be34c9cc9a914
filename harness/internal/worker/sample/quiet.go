package sample

import (
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
	"clsuite/harness/internal/worker/hostnoise"
)

// nap lets the cores sleep for a moment. A virtual core that wakes is placed anew on the host, most
// often on an idle core, so this ends a disturbance sooner than waiting would.
func (s *Sampler) nap() {
	const asleep, settling = 2 * time.Millisecond, 5 * time.Millisecond
	defer s.Session.Phases.During("waiting for undisturbed cores")()
	s.letCoresSleep()
	time.Sleep(asleep)
	s.letCoresSleep = hostnoise.KeepAwake()
	time.Sleep(settling)
}

// takeQuietly takes the round's samples and its calibration loop, both on undisturbed cores if it can. measure returns
// 0 for a sample that it refuses.
func (s *Sampler) takeQuietly(measure func() (int64, error)) error {
	watch := hostnoise.Watch{Probe: func() hostnoise.Conditions { return hostnoise.Conditions{} }}
	spent := s.Session.Phases.NS
	if s.Session.Device.OnHostCores() {
		patience := s.Plan.Patience - time.Duration(spent[protocol.WaitPhase])
		wanted := hostnoise.Conditions{ProbeNS: s.Plan.ProbeNS, ExchangeNS: s.Plan.ExchangeNS}
		watch = hostnoise.Watch{
			Probe: new(hostnoise.Prober).Probe, Pause: s.nap, Wanted: wanted,
			Patience: patience, MostWasted: s.Settings.Patience,
		}
		defer func() { spent[protocol.WaitPhase] += (patience - watch.Patience).Nanoseconds() }()
	}
	samples, err := watch.Readings(s.sampleQuota().Repeat, measure)
	if err != nil {
		return err
	}
	var probes, exchanges []int64
	for _, reading := range samples {
		s.Round.SamplesNS = append(s.Round.SamplesNS, reading.NS)
		probes, exchanges = append(probes, reading.After.ProbeNS), append(exchanges, reading.After.ExchangeNS)
	}
	s.Round.ProbeNS, s.Round.ExchangeNS = int64(stats.Median(probes)), int64(stats.Median(exchanges))

	// The host cannot disturb gated times, so no comparison would use the calibration loop.
	if s.Case.TimingMethod == record.GatedEvents && !s.Settings.Compile {
		return nil
	}
	controls, err := watch.Readings(Quota{Few: 1, Many: 1}.Repeat,
		func() (int64, error) { return hostnoise.Control(), nil })
	s.Round.ControlNS = controls[len(controls)-1].NS
	return err
}
