// Package worker is the child process, which carries out one operation on one case at a time.
package worker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"

	"clsuite/harness"
	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
	"clsuite/harness/internal/worker/lockstep"
	"clsuite/harness/internal/worker/phase"
	"clsuite/internal/format/rawtext"
)

// A server is the state of the process.
type server struct {
	drivers  map[string]harness.Driver
	hardware hardware
	// requests is closed when stdin is.
	requests chan request
	// busy is the tracker of the request that has had no reply yet, or nil.
	busy atomic.Pointer[phase.Tracker]

	sending sync.Mutex
	stdout  io.Writer
	marker  string
	err     error
}

// A request comes with what the case's partner in lock-step says from then on.
type request struct {
	protocol.Request
	phases *phase.Tracker
	turns  chan protocol.Turn
}

// Serve answers the requests on stdin, until one is the last or leaves the process unfit for another.
func Serve(drivers map[string]harness.Driver, stdin io.Reader, stdout io.Writer) error {
	// Oclgrind keeps a context's state in the thread that created it.
	runtime.LockOSThread()
	prepareProcess()

	receive := protocol.NewReceiver(stdin)
	message, err := receive()
	first, isRequest := message.(protocol.Request)
	if errors.Is(err, io.EOF) {
		_, err = io.WriteString(stdout, protocol.Version())
		return err
	} else if !isRequest {
		return fmt.Errorf("reading the request: %w", cmp.Or(err, errors.ErrUnsupported))
	}
	s := &server{drivers: drivers, requests: make(chan request, 1), stdout: stdout, marker: first.Marker}
	go s.listen(first, receive)
	for r := range s.requests {
		if !s.answer(r) {
			break
		}
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	return s.err
}

// listen ends the process if stdin closes during a request, so that a worker never outlives its parent, even
// inside an endless kernel.
func (s *server) listen(message protocol.Message, receive func() (protocol.Message, error)) {
	var latest request
	for err := error(nil); err == nil; message, err = receive() {
		switch message := message.(type) {
		case protocol.Request:
			latest = request{message, phase.NewTracker(), make(chan protocol.Turn, protocol.TurnsAhead)}
			s.busy.Store(latest.phases)
			s.requests <- latest
		case protocol.Turn:
			select {
			case latest.turns <- message:
			default:
			}
		}
	}
	if phases := s.busy.Load(); phases != nil {
		// Writing to a parent that has gone would end this process, and not its group.
		signal.Ignore(syscall.SIGPIPE)
		s.send(protocol.Stopped{Activity: phases.Describe()})
		abandon()
	}
	close(s.requests)
}

func (s *server) send(message protocol.Message) {
	s.sending.Lock()
	defer s.sending.Unlock()
	s.err = cmp.Or(s.err, protocol.WriteMessage(s.stdout, s.marker, message))
}

// answer reports whether the process can take another request.
func (s *server) answer(r request) (stays bool) {
	w := &worker{
		Case: r.Case, settings: r.Settings, driver: s.drivers[r.Case.Benchmark], hardware: &s.hardware, last: r.Last,
		partner: lockstep.Partner{Says: r.turns, Tell: func(turn protocol.Turn) { s.send(turn) }},
		phases:  r.phases, send: s.send, job: new(job.Job),
	}
	final := reply(w.perform(r.Operation))
	// A host driver that skips its case has not touched the device.
	final.Stays = !r.Last && (w.released || final.Status == record.Skipped && !w.opened)
	if _, untimed := r.Operation.(protocol.Replay); !final.Stays {
		s.hardware.closeCard()
	} else if !untimed {
		// The next case gets the memory that a new process would, and no collector's work in its samples.
		debug.FreeOSMemory()
	}
	s.busy.Store(nil)
	s.send(final)
	return final.Stays
}

// perform returns the body of the operation's reply.
func (w *worker) perform(operation any) (any, error) {
	switch op := operation.(type) {
	case protocol.ListDevices:
		devices, passedOver, err := execute.Devices()
		return protocol.Listing{Devices: devices, PassedOver: passedOver}, refusal(err)
	case protocol.ProbeDevice:
		_, err := execute.Open(op.Device)
		return protocol.Nothing{}, refusal(err)
	case protocol.Measure:
		return w.measure(op)
	case protocol.Check:
		return w.check(op)
	case protocol.Build:
		return w.buildOnly()
	case protocol.Compile:
		return w.compile()
	case protocol.Reference:
		return w.reference(op)
	case protocol.Replay:
		return protocol.Nothing{}, w.replay(op)
	case protocol.Hash:
		return w.hash()
	case protocol.Export:
		return protocol.Nothing{}, w.export(op)
	case protocol.Unroll:
		return protocol.Nothing{}, w.unroll(op)
	case protocol.RunSpecimen:
		return protocol.Nothing{}, w.runSpecimen(op)
	case protocol.ExportKernels:
		return protocol.Nothing{}, w.exportKernels(op)
	case protocol.BurnBenchmark:
		return w.burnBenchmark(op)
	case protocol.BurnMix:
		return w.burnMix(op)
	}
	return protocol.Nothing{}, refusal(fmt.Errorf("a worker has no operation %T", operation))
}

// reply turns an operation's error into its verdict.
func reply(body any, err error) protocol.Reply {
	if _, unfit := json.Marshal(body); unfit != nil {
		// A NaN in a define or from a check would keep the whole result from being written.
		body, err = nil, fmt.Errorf("the host driver gave a value that a result cannot hold: %w", unfit)
	}
	var stop job.Stop
	var misfit execute.Misfit
	switch {
	case err == nil:
		stop.Status = record.Pass
	case errors.As(err, &stop):
	case errors.As(err, &misfit):
		stop = job.Stop{Status: record.Skipped, Message: misfit.Message}
	case execute.OutOfMemory(err):
		stop = job.Stop{Status: record.Skipped, Message: "the device has too little free memory: " + err.Error()}
	default:
		stop = job.Stop{Status: record.Error, Message: err.Error()}
	}
	verdict := protocol.Verdict{Status: stop.Status, Message: rawtext.Show(stop.Message), RuledOut: stop.RuledOut}
	return protocol.Reply{Verdict: verdict, Refused: stop.BadInput, Body: body}
}

// refusal blames an error on the user's input or on the machine. It keeps nil as it is.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	return job.Stop{Status: record.Error, Message: err.Error(), BadInput: true}
}
