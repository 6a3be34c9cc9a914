package worker

import (
	"slices"
	"time"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/hostnoise"
)

// A quota says how often to repeat a measurement: at least few times and at most many, until
// enough time has passed. A very slow one is made once.
type quota struct {
	few, many int
	enough    time.Duration
}

const verySlow = 2 * time.Second

var (
	// A GPU needs some work before its clocks are up.
	warmUpQuota  = quota{few: 1, many: 50, enough: 15 * time.Millisecond}
	sampleQuota  = quota{few: 3, many: 50, enough: 100 * time.Millisecond}
	controlQuota = quota{few: 1, many: 1}
	stageQuota   = quota{few: 1, many: 9, enough: 30 * time.Millisecond}
)

func (q quota) repeat(do func() error) error {
	start := time.Now()
	for done := 1; ; done++ {
		if err := do(); err != nil {
			return err
		}
		if q.met(done, time.Since(start)) {
			return nil
		}
	}
}

func (q quota) met(done int, spent time.Duration) bool {
	return done >= q.many || done >= q.few && spent > q.enough || spent > verySlow
}

// sample times the job, by events if they can be believed and else by the host's clock.
func (r *round) sample() error {
	if r.KeepAwake {
		r.letCoresSleep = hostnoise.KeepAwake()
		// A nap replaces the function.
		defer func() { r.letCoresSleep() }()
	}
	gated := r.gated()
	if err := r.prepareAids(gated); err != nil {
		return err
	}
	r.found.TimingMethod = map[bool]string{true: "gated-events", false: "events"}[gated]

	if err := warmUpQuota.repeat(r.executeUnrecorded); err != nil {
		return err
	}
	takeSamples := r.sampleQuietly
	if r.baton != nil {
		takeSamples = r.sampleAlternately
	}
	var believed, refused int
	err := takeSamples(func() (int64, error) {
		spans, wall, err := r.executeTimed(gated, false)
		ns, ok := believe(spans, wall)
		if !ok {
			refused++
			return 0, err
		}
		believed++
		return ns, err
	})
	if err != nil {
		return err
	}
	if refused >= believed {
		return r.sampleByWallClock()
	}
	if refused > 0 {
		r.warn(record.SamplesRefused, "samples with impossible event times were refused")
	}
	return r.timeStages(gated)
}

func (r *round) gated() bool {
	return r.Device.Type == "gpu" && !slices.ContainsFunc(r.job.Steps, func(s job.Step) bool { return s.Loop != nil })
}

func (r *round) executeUnrecorded() error {
	_, _, err := r.executeTimed(r.gated(), false)
	return err
}

func (r *round) sampleByWallClock() error {
	r.warn(record.WallClockFallback, "the runtime's event times are impossible, so these are wall-clock times, which include the cost of launching")
	r.found.TimingMethod, r.measured.SamplesNS = "wall-clock", nil
	return sampleQuota.repeat(func() error {
		_, wall, err := r.executeTimed(false, false)
		r.measured.SamplesNS = append(r.measured.SamplesNS, max(1, wall.Nanoseconds()))
		return err
	})
}

// believe returns the time from the earliest start to the latest end, unless that is impossible.
func believe(spans []span, wall time.Duration) (ns int64, ok bool) {
	const (
		// No device runs a kernel this fast. Runtimes without a timer report 0 or 1 ns.
		fastestKernelNS = 20
		// The two clocks may differ in rate and in resolution.
		clockSkew, clockStep = 1.05, 20 * time.Microsecond
	)
	if len(spans) == 0 {
		return 0, false
	}
	start, end := spans[0].start, spans[0].end
	for _, s := range spans {
		if s.end < s.start {
			return 0, false
		}
		start, end = min(start, s.start), max(end, s.end)
	}
	ns = end - start
	return ns, ns >= fastestKernelNS && float64(ns) <= clockSkew*float64(wall+clockStep)
}

// timeStages finds each stage's time, in executions of its own.
func (r *round) timeStages(gated bool) error {
	if len(r.job.Steps) == 1 && r.job.Steps[0].Loop == nil && len(r.job.Chunks) == 0 {
		return nil
	}
	times := map[string][]int64{}
	repeats := stageQuota
	if len(r.job.Chunks) > 0 {
		// A chunk's time can reject a device, so it gets as much evidence as the sample's.
		repeats = sampleQuota
	}
	err := repeats.repeat(func() error {
		spans, wall, err := r.executeTimed(gated, true)
		if _, ok := believe(spans, wall); !ok {
			return err
		}
		sums := map[string]int64{}
		for _, s := range spans {
			if _, seen := sums[s.stage]; !seen && len(times) == 0 {
				bytes, isChunk := r.job.Chunks[s.stage]
				r.found.Stages = append(r.found.Stages, record.Stage{Name: s.stage, Bytes: bytes, Overlaps: isChunk && len(r.queues) > 1})
			}
			sums[s.stage] += s.end - s.start
		}
		for stage, sum := range sums {
			times[stage] = append(times[stage], sum)
		}
		return nil
	})
	r.measured.StagesNS = map[string]float64{}
	for stage, sums := range times {
		r.measured.StagesNS[stage] = record.Median(sums)
	}
	return err
}

// executeTimed restores the inputs, flushes the cache if it is to be cold, and runs the steps.
func (r *round) executeTimed(gated, everyStep bool) ([]span, time.Duration, error) {
	if err := r.reset(nil); err != nil {
		return nil, 0, err
	}
	if err := r.flushCache(); err != nil {
		return nil, 0, err
	}
	e := &execution{round: r, everyStep: everyStep}
	if !gated {
		return e.run()
	}
	closed := time.Now()
	gate, err := r.closeGate()
	if err != nil {
		return nil, 0, err
	}
	defer gate.Release()
	e.gate = &gate
	spans, _, err := e.run()
	return spans, time.Since(closed), err
}
