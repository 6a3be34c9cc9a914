package worker

import (
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/quiet"
	"clsuite/harness/internal/record"
)

// sampleQuietly takes the round's samples and its control, both on undisturbed cores if it can.
// measure returns 0 for a sample that it refuses.
func (r *round) sampleQuietly(measure func() (int64, error)) error {
	watch := quiet.Watch{Probe: quiet.Probe, QuietNS: r.QuietNS, Patience: r.Patience}
	if r.Patience == 0 {
		watch.Probe = func() int64 { return 0 }
	}
	samples, err := watch.Readings(sampleQuota.repeat, measure)
	if err != nil {
		return err
	}
	controls, err := watch.Readings(controlQuota.repeat, func() (int64, error) { return control(), nil })
	var probes []int64
	r.measured.SamplesNS, probes = split(samples)
	times, _ := split(controls)
	r.measured.ProbeNS, r.measured.ControlNS = int64(record.Median(probes)), int64(record.Median(times))
	if r.Patience > 0 {
		r.measured.PhasesNS[protocol.WaitPhase] = (r.Patience - watch.Patience).Nanoseconds()
	}
	return err
}

func split(readings []quiet.Reading) (times, probes []int64) {
	for _, reading := range readings {
		times, probes = append(times, reading.NS), append(probes, reading.ProbeNS)
	}
	return times, probes
}
