package worker

import (
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/hostnoise"
)

// nap lets the cores sleep for a moment. A virtual core that wakes is placed anew on the host, most
// often on an idle core, so this ends a disturbance sooner than waiting would.
func (r *round) nap() {
	const asleep, settling = 2 * time.Millisecond, 5 * time.Millisecond
	r.letCoresSleep()
	time.Sleep(asleep)
	r.letCoresSleep = hostnoise.KeepAwake()
	time.Sleep(settling)
}

// sampleQuietly takes the round's samples and its control, both on undisturbed cores if it can.
// measure returns 0 for a sample that it refuses.
func (r *round) sampleQuietly(measure func() (int64, error)) error {
	watch := hostnoise.Watch{Probe: func() hostnoise.Conditions { return hostnoise.Conditions{} }}
	if r.Device.OnHostCores() {
		watch = hostnoise.Watch{Probe: new(hostnoise.Prober).Probe, Pause: r.nap, Wanted: r.Wanted, Patience: r.Patience}
		defer func() { r.measured.PhasesNS[protocol.WaitPhase] = (r.Patience - watch.Patience).Nanoseconds() }()
	}
	samples, err := watch.Readings(sampleQuota.repeat, measure)
	if err != nil {
		return err
	}
	var probes, exchanges []int64
	for _, sample := range samples {
		r.measured.SamplesNS = append(r.measured.SamplesNS, sample.NS)
		probes, exchanges = append(probes, sample.After.ProbeNS), append(exchanges, sample.After.ExchangeNS)
	}
	r.measured.ProbeNS, r.measured.ExchangeNS = int64(record.Median(probes)), int64(record.Median(exchanges))

	controls, err := watch.Readings(controlQuota.repeat, func() (int64, error) { return hostnoise.Control(), nil })
	r.measured.ControlNS = controls[len(controls)-1].NS
	return err
}
