// Package burn keeps a device under load, and reports its progress and its faults as they come.
package burn

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"clsuite/harness/internal/device/telemetry"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

// A Load runs and checks a few more executions at each call. It returns a fault for each wrong execution, numbered from
// 1 within the call. After an error it is not called again. last is set in the call after the time is over.
type Load func(last bool) (executions int, faults []record.BurnEvent, err error)

// Run keeps all the loads going at once, until the time is over or one of them fails. It makes up the time for
// which the process is suspended. The first load runs on the caller's thread.
func Run(loads []Load, duration time.Duration, card telemetry.Card, send func(protocol.Message)) error {
	m := &meter{began: signals.Now(), beganByWall: time.Now(), news: make(chan struct{}, 1)}
	ended, reported := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(reported)
		m.report(card, send, ended)
	}()
	defer func() {
		close(ended)
		<-reported
	}()

	var failed atomic.Bool
	errs := make([]error, len(loads))
	repeat := func(i int) {
		for last := false; !last && !failed.Load(); {
			last = signals.Since(m.began) >= duration
			executions, faults, err := loads[i](last)
			if m.add(executions, faults); err != nil {
				errs[i] = err
				failed.Store(true)
			}
		}
	}
	var others sync.WaitGroup
	for i := range loads[1:] {
		others.Go(func() { repeat(i + 1) })
	}
	repeat(0)
	others.Wait()
	return errors.Join(errs...)
}

// A meter stands between the loads and the reports, so that a load never waits for the card's sensors
// or for the parent, and the reports go on while a load hangs.
type meter struct {
	// began is read from the clock that stands still while the process is suspended.
	began, beganByWall time.Time
	// news wakes the reporter, so that a fault gets the card's state of that moment.
	news chan struct{}

	mutex              sync.Mutex
	tick               protocol.Tick
	latest             time.Duration
	executions, events int
}

func (m *meter) add(executions int, faults []record.BurnEvent) {
	if executions == 0 {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	now := signals.Since(m.began)
	took := now - m.latest
	for _, fault := range faults[:min(len(faults), protocol.MostEvents-m.events)] {
		// All executions of one call are assumed to take equally long.
		at := m.latest + took*time.Duration(fault.Execution)/time.Duration(executions)
		fault.Kind = record.WrongAnswer
		fault.At, fault.Time = at.Seconds(), time.Now().Add(at-now).UTC().Truncate(time.Millisecond)
		fault.Execution += m.executions
		m.tick.Events = append(m.tick.Events, fault)
		m.events++
		select {
		case m.news <- struct{}{}:
		default:
		}
	}
	m.tick.Executions += executions
	m.tick.Wrong += len(faults)
	m.tick.Loaded += took.Seconds()
	m.tick.Longest = max(m.tick.Longest, took.Seconds())
	m.latest, m.executions = now, m.executions+executions
}

func (m *meter) take() protocol.Tick {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	tick := m.tick
	awake := signals.Since(m.began)
	paused := max(0, time.Since(m.beganByWall)-awake)
	tick.At, tick.Paused, m.tick = awake.Seconds(), paused.Seconds(), protocol.Tick{Longest: tick.Longest}
	return tick
}

func (m *meter) report(card telemetry.Card, send func(protocol.Message), ended <-chan struct{}) {
	const interval, surveyInterval = 250 * time.Millisecond, 2 * time.Second
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var surveyed time.Time
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-m.news:
		case <-ended:
			last = true
		}
		tick := m.take()
		tick.Reading = card.Read()
		if time.Since(surveyed) >= surveyInterval {
			tick.Telemetry, surveyed = card.Survey(), time.Now()
		}
		send(tick)
	}
}
