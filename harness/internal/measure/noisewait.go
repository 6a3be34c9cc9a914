package measure

import (
	"sync"
	"time"

	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/stats"
)

const (
	// mostExchanges bounds the readings of core-to-core latency that are kept to find its usual value.
	mostExchanges = 1000
	// mostHalvings bounds how often the patience is halved, so that a round can still notice that the cores are quiet
	// again.
	mostHalvings = 3
)

// A noiseBudget is the time that a run's rounds share for waiting until the cores are undisturbed.
type noiseBudget struct {
	sync.Mutex
	// saved is what earlier rounds did not use. With it, a round can sit out a long disturbance.
	saved time.Duration
	// halvings counts the latest rounds that waited in vain. Some hosts are never quiet, and waiting only costs time there.
	halvings     int
	fastestProbe int64
	exchanges    []int64
}

// Recall makes the run wait for the host's readings of an earlier result, if that comes from a similar machine. A run
// that is disturbed from start to end cannot learn the undisturbed readings by itself.
func (r *Run) Recall(was *record.Result) {
	here := r.header
	if !here.Device.IsCalled(was.Device.ProductName()) || was.Host.Cores != here.Host.Cores {
		return
	}
	for _, c := range was.Cases {
		r.host.noise.learn(c.Rounds)
	}
}

func (p *noiseBudget) learn(rounds []record.Round) {
	p.Lock()
	defer p.Unlock()
	for _, round := range rounds {
		if round.ProbeNS > 0 && (p.fastestProbe == 0 || round.ProbeNS < p.fastestProbe) {
			p.fastestProbe = round.ProbeNS
		}
		if round.ExchangeNS > 0 && len(p.exchanges) < mostExchanges {
			p.exchanges = append(p.exchanges, round.ExchangeNS)
		}
	}
}

// sampling plans a round's samples. The round may wait for its own share of the patience and for what
// was saved. Workers in lock-step share their disturbances, and have no need to wait.
func (t *Task) sampling(role protocol.Role) protocol.Sampling {
	budget, settings := &t.run.host.noise, t.run.header.Settings
	s := protocol.Sampling{Method: t.Record.TimingMethod, Role: role}
	s.KeepAwake = t.run.header.Device.OnHostCores() && settings.Patience > 0
	if s.KeepAwake && role == protocol.Alone {
		budget.allow(&s, settings.Patience, protocol.LongestWait(settings))
	}
	return s
}

// allow adds a round's share of the patience. It tells that round how long it may wait, and for which readings.
func (p *noiseBudget) allow(s *protocol.Sampling, patience, longest time.Duration) {
	p.Lock()
	defer p.Unlock()
	p.saved += min(patience, longest) >> p.halvings
	s.Patience, s.ProbeNS, s.ExchangeNS = min(p.saved, longest), p.fastestProbe, int64(stats.Median(p.exchanges))
}

// spend takes account of what a worker found, and returns how long it waited.
func (p *noiseBudget) spend(rounds []record.Round) (waited time.Duration) {
	p.learn(rounds)
	for _, round := range rounds {
		waited += time.Duration(round.PhasesNS[protocol.WaitPhase])
	}
	p.Lock()
	defer p.Unlock()
	switch p.saved = max(0, p.saved-waited); {
	case p.saved == 0 && waited > 0:
		p.halvings = min(p.halvings+1, mostHalvings)
	case len(rounds) > 0:
		p.halvings = 0
	}
	return waited
}
