package hostnoise

import (
	"runtime"
	"time"

	"clsuite/internal/hosttime"
)

// Conditions say what state the cores are in.
type Conditions struct {
	// ProbeNS is the time of a short loop that fills a core, on the slowest core.
	ProbeNS int64
	// ExchangeNS is the time to fetch some cache lines from another core. A virtual machine's cores move
	// about on the host, and it is several times as long while they share no cache. It is 0 for a single core.
	ExchangeNS int64
}

// A Tolerance is the factor within which two probes are of the same state.
type Tolerance float64

const (
	// Strict rejects even a light load on the core's other hardware thread, which adds 8% to a probe and 30% to some
	// kernels.
	Strict Tolerance = 1.05
	// Loose lets the clock rate vary. A busy neighbour adds from 20% to 100% to a probe.
	Loose Tolerance = 1.15
)

// ExchangeTolerance is the factor within which two core-to-core latencies mean the same placement of the cores.
const ExchangeTolerance = 2

// Like reports whether the cores were in the same state both times.
func (c Conditions) Like(other Conditions, probes Tolerance) bool {
	within := func(factor float64, a, b int64) bool { return float64(max(a, b)) <= factor*float64(min(a, b)) }
	return within(float64(probes), c.ProbeNS, other.ProbeNS) &&
		within(ExchangeTolerance, c.ExchangeNS, other.ExchangeNS)
}

// A Prober measures SMT contention and core-to-core latency.
type Prober struct {
	// lines lie 128 bytes apart, because some processors fetch lines in pairs. They are few, so that
	// a warm cache stays warm.
	lines [256]struct {
		zero, visits uint64
		_            [112]byte
	}
}

// mostProbed bounds the cost of a probe on a large machine.
const mostProbed = 8

// Probe returns the conditions of this process's cores. It visits them one after another, so that it
// never disturbs itself. One slow core holds up a whole kernel, and a mean would hide it.
func (p *Prober) Probe() Conditions {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	restore, cores := allowedCores()
	defer restore()
	visits := min(len(cores), mostProbed)
	if visits < 2 {
		return Conditions{ProbeNS: timeOf(fillCore).Nanoseconds()}
	}
	moveTo(cores[(visits-1)*len(cores)/visits])
	p.fetchLines()
	var probe, exchange time.Duration
	for visit := range visits {
		moveTo(cores[visit*len(cores)/visits])
		exchange += timeOf(p.fetchLines)
		probe = max(probe, timeOf(fillCore))
	}
	return Conditions{probe.Nanoseconds(), exchange.Nanoseconds() / int64(visits)}
}

func timeOf(work func() uint64) time.Duration {
	start := hosttime.Now()
	work()
	return hosttime.Since(start)
}

// fillCore keeps all of a core's integer units busy for some 50 µs. So it slows down when the core's
// other hardware thread has work, which a chain of dependent steps would hardly feel.
//
//go:noinline
func fillCore() uint64 {
	const steps = 100_000
	var a, b, c, d, e, f uint64
	for i := range uint64(steps) {
		a += i
		b ^= i
		c += a
		d ^= b
		e += c
		f ^= d
	}
	return e + f
}

// fetchLines writes to each line. Each address depends on the line before and follows no stride, so
// that the fetches cannot overlap.
func (p *Prober) fetchLines() (at uint64) {
	// These make a cycle through all the lines.
	const multiplier, increment = 77, 13
	lines := &p.lines
	for range lines {
		lines[at].visits++
		at = (at*multiplier + increment + lines[at].zero) % uint64(len(lines))
	}
	return at
}
