package sample

import (
	"math"
	"time"

	"clsuite/harness/internal/worker/execute"
)

const (
	blockBase      = 200 * time.Microsecond
	blockPerLaunch = 40 * time.Microsecond
	// A display's watchdog ends a kernel after a few seconds, and a slow clock may stretch this one.
	longestBlock = 100 * time.Millisecond
)

// A blocker is a kernel that spins while the host enqueues a sample, which then runs without waiting
// for the host. Its length is fixed, because one that waited for the host could deadlock with a
// runtime that compiles at launch.
type blocker struct {
	*execute.Spinner
	nsPerTurn float64
	length    time.Duration
}

// newBlocker times trial spins, to learn how many iterations outlast the enqueueing of the launches.
func newBlocker(s *execute.Session) (*blocker, error) {
	const (
		trials      = 3 // One that is interrupted would make every spin too short.
		trialTurns  = 20_000
		fastestTurn = 1.0 // ns; it bounds the spin where event times are nonsense
	)
	spinner, err := s.NewSpinner()
	if err != nil {
		return nil, err
	}
	b := &blocker{Spinner: spinner, length: min(blockBase+blockPerLaunch*time.Duration(len(s.Job.Steps)), longestBlock)}
	fastest := int64(math.MaxInt64)
	for range trials {
		ns, err := b.Time(trialTurns)
		if err != nil {
			return nil, err
		}
		fastest = min(fastest, ns)
	}
	b.nsPerTurn = max(fastestTurn, float64(fastest)/trialTurns)
	return b, nil
}

// lengthen makes room for an enqueueing that took this long. It returns false at the limit.
func (b *blocker) lengthen(enqueueing time.Duration) bool {
	was := b.length
	b.length = min(2*max(was, enqueueing), longestBlock)
	return b.length > was
}
