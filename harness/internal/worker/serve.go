// Package worker is the child process, which builds, checks and times one round of one case.
package worker

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"

	"clsuite/harness"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/protocol"
)

// Serve answers the request on stdin. It ends the process if stdin closes first, so that a worker
// never outlives its parent, even inside an endless kernel.
func Serve(drivers map[string]harness.Driver, stdin io.Reader, stdout io.Writer) error {
	// Oclgrind keeps a context's state in the thread that created it.
	runtime.LockOSThread()
	yieldToParent()

	var request protocol.Request
	if err := json.NewDecoder(stdin).Decode(&request); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		abandon()
	}()

	var reply protocol.Reply
	if request.Round == nil {
		reply = listDevices()
	} else {
		reply = measure(request.Round, drivers[request.Round.Benchmark])
	}
	data, err := json.Marshal(reply)
	if err == nil {
		_, err = fmt.Fprintf(stdout, "%s%s\n", request.Marker, data)
	}
	return err
}

func listDevices() protocol.Reply {
	var reply protocol.Reply
	devices, err := opencl.Devices()
	if err != nil {
		reply.Refusal = err.Error()
	}
	for _, device := range devices {
		reply.Devices = append(reply.Devices, device.Device)
	}
	return reply
}
