// Package inputhash asks a worker for the hashes of cases' inputs. It needs no OpenCL and only one process, and so is
// quick, even under an emulator.
package inputhash

import (
	"fmt"
	"io"

	"clsuite/benchmarks"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/bench/plan"
	"clsuite/harness/internal/protocol"
	"clsuite/harness/internal/record"
	"clsuite/harness/internal/worker"
)

// device is made up, since some datasets grow with the device.
var device = record.Device{
	Type: "cpu", ComputeUnits: 2, VectorWidth: 8, MaxGroupSize: 4096, MaxItemSizes: []int{4096, 4096, 4096},
	GlobalMemory: 2 << 30, MaxAllocation: 512 << 20, LocalMemory: 512 << 10, Cache: 16 << 20, Alignment: 128,
	SingleFPConfig: allRoundings, DoubleFPConfig: allRoundings, HalfFPConfig: allRoundings,
	Extensions: []string{"cl_khr_fp16", "cl_khr_fp64"},
}

const allRoundings = 0x3f

// Cases returns the selected cases of the portable variants, with their InputSHA256. A case that is skipped has none,
// and is left out.
func Cases(library *manifest.Library, selection plan.Selection) (hashed []plan.Case, err error) {
	selection.Variant = "portable"
	cases, err := selection.Cases(library, device)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		reply, err := hash(c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.ID, err)
		} else if reply.Status != record.Pass && reply.Status != record.Skipped {
			return nil, fmt.Errorf("%s: %s", c.ID, reply.Message)
		}
		if c.InputSHA256, _ = reply.Body.(string); c.InputSHA256 != "" {
			hashed = append(hashed, c)
		}
	}
	return hashed, nil
}

// hash plays the parent to a worker in this process.
func hash(c plan.Case) (reply protocol.Reply, err error) {
	request := protocol.Request{Marker: "reply:", Operation: protocol.Hash{}, Last: true, Case: protocol.Case{
		ID: c.ID, Device: device, Benchmark: c.Benchmark, Variant: c.Variant, Kind: c.Of.Kind(c.Variant),
		Revision: c.Of.Revision, Params: c.Params, Defines: c.Defines, Trial: c.Trial, Boundary: c.Boundary,
	}}
	if c.Of.IsDeclarative() {
		request.Case.Manifest = &c.Of.Origin
	}
	// The worker would take the end of its input for the death of its parent.
	stdin, toWorker := io.Pipe()
	defer toWorker.Close()
	go func() { _ = protocol.NewSender(toWorker)(request) }()
	heard := func(message protocol.Message) { reply, _ = message.(protocol.Reply) }
	err = worker.Serve(benchmarks.Drivers, stdin, &protocol.Listener{Marker: request.Marker, Heard: heard})
	return reply, err
}
