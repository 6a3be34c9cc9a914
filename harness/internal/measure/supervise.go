package measure

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"clsuite/harness/internal/fileio/noexec"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/internal/signals"
)

const (
	// exitGrace is how long a worker that has replied gets to end, before the next one starts.
	exitGrace = 10 * time.Second
	// awakeExitGrace replaces exitGrace for a worker that kept the cores awake. Its spinning threads can delay its exit
	// for seconds on a busy machine, but they disturb no measurement.
	awakeExitGrace = 300 * time.Millisecond
	// stopGrace is how long a worker that is out of time gets to say what it was doing.
	stopGrace = 500 * time.Millisecond
	// killGrace bounds the wait for a killed worker, which a hung OpenCL driver can keep from ending.
	killGrace = 5 * time.Second
	// signalGrace is how long this process waits for a signal that has already reached its worker.
	signalGrace = 500 * time.Millisecond
	// quotedStderr is how much of its stderr the message of a crash holds.
	quotedStderr = 8 << 10
)

// A Worker describes a process, and the case on which it is to carry out an operation.
type Worker struct {
	// Program is the executable's path, or "" for this one.
	Program string
	// Env is added to the environment, after that of the settings.
	Env      []string
	Settings record.Settings
	Case     protocol.Case
	// Limit is the time that the worker has to reply.
	Limit time.Duration
	// Progress, if set, gets each message that is no reply. If it returns a limit, the worker has that
	// long from now on.
	Progress func(protocol.Message) (limit time.Duration)

	// defaults are variables that the user's own environment overrides.
	defaults []string
	// link leads to a partner, with which the worker takes its samples in turn.
	link       link
	keepsAwake bool
	// stays asks the process to wait for another operation, if this one passes.
	stays bool
}

func (w Worker) variables() []string { return slices.Concat(w.Settings.Env, w.Env) }

// An Ending is how a worker's operation ended.
type Ending int

// The endings.
const (
	// Replied is also the ending of a case that failed, as long as its worker could say so.
	Replied Ending = iota
	// Refused means that the worker blames the user's input or the machine.
	Refused
	TimedOut
	Crashed
	// Interrupted means that the context was cancelled.
	Interrupted
	NotStarted
)

// An Outcome is what came of an operation whose reply has the type R.
type Outcome[R any] struct {
	Ending Ending
	// Verdict is the worker's own, or says that it timed out or crashed.
	protocol.Verdict
	Reply R
	// Err is set for the endings that are not the case's failure: Refused, Interrupted and NotStarted.
	Err error
	// Activity is what a worker that timed out was doing, if it could tell.
	Activity string
	Stderr   string
	// Printed is the start of what the kernels printed in a check's first execution.
	Printed  string
	Findings []record.Finding
	// CutShort says what became of a worker that promised a later reply, and never sent it.
	CutShort string
	// SecondInputs is the number of the last second input that a round began, or 0.
	SecondInputs int

	// killed is set if the crash came from outside.
	killed bool
}

// Failure returns an error for any outcome but a pass.
func (o Outcome[R]) Failure() error {
	if o.Err != nil || o.Status == record.Pass {
		return o.Err
	}
	return errors.New(o.Message)
}

// Late adds what the worker was doing to the message of a timeout.
func (o Outcome[R]) Late(message string) string {
	return strings.TrimSuffix(message+": "+o.Activity, ": ")
}

// Supervise starts a worker for one operation, and returns when it has ended or has been killed.
func Supervise[R any](ctx context.Context, w Worker, op protocol.Operation[R]) Outcome[R] {
	return supervise(ctx, new(seat), w, op)
}

// supervise gives an operation to the seat's worker, or to a new one if the seat is empty. Unless the worker
// stays, it returns when that has ended or has been killed.
func supervise[R any](ctx context.Context, at *seat, w Worker, op protocol.Operation[R]) (o Outcome[R]) {
	defer signals.Hold()()
	if err := ctx.Err(); err != nil {
		return Outcome[R]{Ending: Interrupted, Err: err}
	}
	if err := at.fill(w); err != nil {
		return Outcome[R]{Ending: NotStarted, Err: fmt.Errorf("starting a worker: %w", err)}
	}
	p := at.process
	p.outgoing <- protocol.Request{Marker: p.marker, Settings: w.Settings, Case: w.Case, Operation: op, Last: !w.stays}
	reply, overdue := p.listen(ctx, w)
	if reply != nil && reply.Pending == 0 {
		if !reply.Stays {
			at.vacate()
		}
		o.Stderr, o.Printed = p.stderr.take(), p.printed.take()
		return o.with(reply)
	}

	if *at = (seat{}); overdue {
		// Closing stdin makes the worker say what it was doing.
		_ = p.stdin.Close()
		p.endsWithin(stopGrace)
	}
	p.kill()
	ended := p.endsWithin(killGrace)
	o.Stderr, o.Printed = p.stderr.take(), p.printed.take()
	// A job scheduler signals every process at once. That is an interruption, and no crash.
	if ended && wasAskedToEnd(p.cmd.ProcessState) {
		select {
		case <-ctx.Done():
		case <-time.After(signalGrace):
		}
	}

	switch hung := overdue || !ended; {
	case reply != nil && ctx.Err() != nil:
	case reply != nil && hung:
		o.CutShort = "hung"
	case reply != nil:
		o.CutShort = "ended the worker with " + howItEnded(p.cmd.ProcessState)
	case ctx.Err() != nil:
		o.Ending, o.Err = Interrupted, ctx.Err()
	case hung:
		o.Ending, o.Status, o.Message, o.Activity = TimedOut, record.Timeout, "the worker ran out of time", p.activity
	default:
		o.Ending, o.Status, o.killed = Crashed, record.Crash, wasKilled(p.cmd.ProcessState)
		o.Message = strings.TrimSpace(fmt.Sprintf("the worker ended with %s\n%s",
			howItEnded(p.cmd.ProcessState), withoutStacks(fmt.Sprintf("%.*s", quotedStderr, o.Stderr)))) +
			noexecHint(o.Stderr)
	}
	return o.with(reply)
}

// with adds the worker's reply, which may be nil.
func (o Outcome[R]) with(reply *protocol.Reply) Outcome[R] {
	if reply == nil {
		return o
	}
	o.Verdict = reply.Verdict
	if o.Reply, _ = reply.Body.(R); reply.Refused {
		o.Ending, o.Err = Refused, errors.New(reply.Message)
	}
	return o
}

// unmappable matches what the dynamic linker says of a library that it may not run.
var unmappable = regexp.MustCompile(`(/[^'"\n]*): failed to map segment`)

// noexecHint explains the crash of a runtime that cannot load the kernels it has compiled.
func noexecHint(stderr string) string {
	if library := unmappable.FindStringSubmatch(stderr); library != nil && noexec.Mounted(library[1]) {
		return "\nThe runtime's cache is on a file system that is mounted noexec. " +
			"For PoCL, set POCL_CACHE_DIR to a folder on another, and for --compile TMPDIR."
	}
	return ""
}

// withoutStacks drops the goroutine dump that Go prints for a fault in foreign code.
func withoutStacks(stderr string) string {
	if strings.HasPrefix(stderr, "panic:") {
		return stderr
	}
	before, _, _ := strings.Cut(stderr, "\ngoroutine ")
	return before
}
