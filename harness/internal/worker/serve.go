// Package worker is the child process, which builds, checks and times one round of one case.
package worker

import (
	"encoding/json"
	"fmt"
	"io"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"clsuite/harness"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker/execute"
	"clsuite/harness/internal/worker/phase"
	"clsuite/internal/format/rawtext"
)

// Serve answers the request on stdin. It ends the process if stdin closes first, so that a worker
// never outlives its parent, even inside an endless kernel.
func Serve(drivers map[string]harness.Driver, stdin io.Reader, stdout io.Writer) (err error) {
	// Oclgrind keeps a context's state in the thread that created it.
	runtime.LockOSThread()
	yieldToParent()

	var request protocol.Request
	if err := json.NewDecoder(stdin).Decode(&request); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	var sending sync.Mutex
	send := func(reply protocol.Reply) {
		sending.Lock()
		defer sending.Unlock()
		data, encodeErr := json.Marshal(reply)
		if err = encodeErr; err == nil {
			_, err = fmt.Fprintf(stdout, "%s%s\n", request.Marker, data)
		}
	}
	phases := phase.NewTracker()
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		// Writing to a parent that has gone would end this process, and not its group.
		signal.Ignore(syscall.SIGPIPE)
		send(protocol.Reply{Interrupted: phases.Describe()})
		abandon()
	}()

	if request.Round == nil {
		send(listDevices(request.Try))
	} else {
		(&round{Round: request.Round.Recode(rawtext.Unquote), driver: drivers[request.Round.Benchmark], phases: phases, send: send}).serve()
	}
	sending.Lock()
	defer sending.Unlock()
	return err
}

// listDevices also opens the device to try, if there is one.
func listDevices(try *record.Device) (reply protocol.Reply) {
	if try != nil {
		if _, err := execute.Open(*try, nil, nil); err != nil {
			reply.Refusal = err.Error()
		}
		return reply
	}
	devices, faults, err := opencl.Devices()
	if err != nil {
		reply.Refusal = err.Error()
	}
	libraries := opencl.MappedLibraries()
	for _, device := range devices {
		device.Libraries = libraries
		reply.Devices = append(reply.Devices, device.Device)
	}
	reply.PassedOver = faults
	return reply
}
