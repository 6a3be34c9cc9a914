package sample

import (
	"time"

	"clsuite/internal/hosttime"
)

const (
	// The device's clock and the host's may differ in rate and in resolution.
	clockSkew  = 1.05
	clockStep  = 20 * time.Microsecond
	clockSlack = time.Millisecond
	// Over this long, a rate that is off by a tenth is past the skew and the slack.
	clockBaseline = 20 * time.Millisecond
)

// extent returns the earliest start and the latest end of an execution's commands, and whether those
// are possible.
func (e Execution) extent() (start, end int64, possible bool) {
	// No device runs a kernel this fast. Runtimes without a timer report 0 or 1 ns.
	const fastestKernelNS = 20
	if len(e.Spans) == 0 {
		return 0, 0, false
	}
	start, end = e.Spans[0].Start, e.Spans[0].End
	for _, s := range e.Spans {
		if s.End < s.Start {
			return 0, 0, false
		}
		start, end = min(start, s.Start), max(end, s.End)
	}
	longest := clockSkew * float64(e.Ended.Sub(e.Began)+clockStep)
	return start, end, end-start >= fastestKernelNS && float64(end-start) <= longest
}

// A clockCheck compares the device's clock with the host's, from one execution to a later one. A single execution
// cannot show a slow clock, since a launch may cost far more than its kernel.
// Apple's runtime is reported to count in ticks of 41.67 ns, and not in nanoseconds.
type clockCheck struct{ first, last Execution }

func (c *clockCheck) observe(e Execution) {
	if _, _, possible := e.extent(); !possible {
		return
	}
	if c.last = e; c.first.Spans == nil {
		c.first = e
	}
}

// gap is the host's time between the two executions.
func (c *clockCheck) gap() time.Duration { return c.last.Began.Sub(c.first.Ended) }

// fault is "" if the clocks agree. The device's interval must be at least the host's gap between the two executions,
// and at most the host's time around both. A correct clock meets both bounds, however late the host runs.
func (c *clockCheck) fault() string {
	firstStart, firstEnd, _ := c.first.extent()
	lastStart, lastEnd, _ := c.last.extent()
	between, around := time.Duration(lastStart-firstEnd), time.Duration(lastEnd-firstStart)
	switch {
	case between <= 0:
		return "the runtime's event clock does not advance"
	case clockSkew*float64(between+clockSlack) < float64(c.gap()):
		return "the runtime's event times are too small: its clock runs slower than the host's"
	case float64(around) > clockSkew*float64(c.last.Ended.Sub(c.first.Began)+clockSlack):
		return "the runtime's event times are too large: its clock runs faster than the host's"
	}
	return ""
}

// clockFault tests the clock on the executions so far, and adds an execution if those lie too close together. A fault
// has to show twice, since a narrow counter wraps around now and then.
func (s *Sampler) clockFault() (fault string, err error) {
	for range 2 {
		if s.clock.gap() < clockBaseline {
			time.Sleep(clockBaseline - hosttime.Since(s.clock.first.Ended))
			if err := s.executeUntimed(); err != nil {
				return "", err
			}
		}
		if fault = s.clock.fault(); fault == "" {
			break
		}
		s.clock.first = s.clock.last
	}
	return fault, nil
}

func (s *Sampler) executeUntimed() error {
	_, err := s.execute(false)
	return err
}
