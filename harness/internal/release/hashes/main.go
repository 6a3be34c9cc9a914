// Hashes prints the input's hash of each built-in case, for scripts/check-arm64. It needs no OpenCL and only one
// process, and so is quick under an emulator.
//
// Usage: hashes DATASET...
package main

import (
	"fmt"
	"io"
	"log"
	"os"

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

func main() {
	library, err := manifest.Discover(benchmarks.Files, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, dataset := range os.Args[1:] {
		selection := plan.Selection{All: true, Variant: "portable", Dataset: dataset}
		if dataset == "small" {
			selection.Breadth = plan.Thorough
		}
		cases, err := selection.Cases(library, device)
		if err != nil {
			log.Fatal(err)
		}
		for _, c := range cases {
			reply, err := hash(c)
			if err != nil || reply.Status != record.Pass && reply.Status != record.Skipped {
				log.Fatalln(c.ID, err, reply.Message)
			}
			if reply.Body != "" {
				fmt.Println(c.ID, reply.Body)
			}
		}
	}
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
