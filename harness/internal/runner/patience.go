package runner

import (
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/quiet"
	"clsuite/harness/internal/record"
)

// patience is what a run's rounds pass on to each other in waiting for undisturbed cores.
type patience struct {
	// saved is what earlier rounds did not use. With it, a round can sit out a long disturbance.
	saved time.Duration
	// quietNS is the fastest probe of any round so far, or 0.
	quietNS int64
}

// onCores tells whether the run's times are those of the host's own cores.
func (r *Run) onCores() bool {
	return r.header.Device.Type == "cpu" && !r.header.Device.Simulated() && !r.Untimed
}

func (r *Run) watchesCores() bool { return r.onCores() && r.header.Settings.Patience > 0 }

// KeepAwake keeps the cores from sleeping, if the run is timed on them, until stop is called.
func (r *Run) KeepAwake() (stop func()) {
	if !r.watchesCores() {
		return func() {}
	}
	return quiet.KeepAwake()
}

// Recall learns from an earlier result how fast these cores are when undisturbed. A run that lies
// wholly within a disturbance cannot find that out.
func (r *Run) Recall(was *record.Result) {
	if was.Device.Name != r.header.Device.Name || was.Host != r.header.Host {
		return
	}
	for _, c := range was.Cases {
		r.patience.learn(c.Rounds)
	}
}

func (p *patience) learn(rounds []record.Round) {
	for _, round := range rounds {
		if round.ProbeNS > 0 && (p.quietNS == 0 || round.ProbeNS < p.quietNS) {
			p.quietNS = round.ProbeNS
		}
	}
}

// grantPatience lets a round wait for its own share and for what was saved.
func (r *Run) grantPatience(request *protocol.Round) {
	if r.watchesCores() {
		r.patience.saved += r.header.Settings.Patience
		request.Patience, request.QuietNS = min(r.patience.saved, request.LongestWait()), r.patience.quietNS
	}
}

// spend takes account of what a round waited and found.
func (p *patience) spend(rounds []record.Round) {
	p.learn(rounds)
	for _, round := range rounds {
		p.saved = max(0, p.saved-time.Duration(round.PhasesNS[protocol.WaitPhase]))
	}
}
