package sample

import (
	"cmp"
	"math"
	"time"

	"clsuite/harness/internal/device/opencl"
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
	session   *execute.Session
	kernel    *opencl.Kernel
	nsPerTurn float64
	length    time.Duration
}

// Blocking is one run of the blocking kernel. Its work is Turns steps of one work-item.
type Blocking struct {
	Turns uint32
	execute.Span
}

// newBlocker times trial spins, to learn how many turns give the length that the chain needs.
func newBlocker(s *execute.Session) (*blocker, error) {
	const (
		trials      = 3 // One that is interrupted would make every spin too short.
		trialTurns  = 20_000
		fastestTurn = 1.0 // ns; it bounds the spin where event times are nonsense
	)
	kernel, err := s.HarnessKernel("spin")
	if err != nil {
		return nil, err
	}
	sink, err := s.Context.NewBuffer(4)
	if err == nil {
		err = kernel.SetBuffer(0, sink)
	}
	if err != nil {
		return nil, err
	}
	b := &blocker{session: s, kernel: kernel, length: min(blockBase+blockPerLaunch*time.Duration(len(s.Job.Steps)), longestBlock)}
	fastest := int64(math.MaxInt64)
	for range trials {
		ns, err := b.time(trialTurns)
		if err != nil {
			return nil, err
		}
		fastest = min(fastest, ns)
	}
	b.nsPerTurn = max(fastestTurn, float64(fastest)/trialTurns)
	return b, nil
}

func (b *blocker) time(turns uint32) (ns int64, err error) {
	event, err := b.start(turns)
	defer event.Release()
	if err := cmp.Or(err, b.session.Queue.Finish()); err != nil {
		return 0, err
	}
	start, end, err := event.Times()
	return end - start, err
}

func (b *blocker) start(turns uint32) (event opencl.Event, err error) {
	queue := b.session.Queue
	if err = b.kernel.SetWords(1, turns); err == nil {
		err = queue.Launch(b.kernel, []int{1}, nil, nil, &event)
	}
	return event, cmp.Or(err, queue.Flush())
}

// run executes the job behind the kernel.
func (b *blocker) run(everyStep bool) (e Execution, err error) {
	e.Blocker.Turns = uint32(float64(b.length) / b.nsPerTurn)
	event, err := b.start(e.Blocker.Turns)
	defer event.Release()
	if err != nil {
		return e, err
	}
	if e.Timing, err = b.session.Run(execute.Options{EveryStep: everyStep, Blocker: &event}); err != nil {
		return e, err
	}
	e.Blocker.Start, e.Blocker.End, err = event.Times()
	return e, err
}

// lengthen makes room for an enqueueing that took this long. It returns false at the limit.
func (b *blocker) lengthen(enqueueing time.Duration) bool {
	was := b.length
	b.length = min(2*max(was, enqueueing), longestBlock)
	return b.length > was
}
