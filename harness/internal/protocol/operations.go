package protocol

import (
	"time"

	"clsuite/harness/internal/record"
)

// An Operation is a task for a worker, whose reply has a body of type R.
type Operation[R any] interface{ repliesWith(R) }

func (ListDevices) repliesWith(Listing)   {}
func (ProbeDevice) repliesWith(Nothing)   {}
func (Measure) repliesWith(Report)        {}
func (Check) repliesWith(Report)          {}
func (Build) repliesWith(Report)          {}
func (Compile) repliesWith(CompileTimes)  {}
func (Reference) repliesWith(Answers)     {}
func (Replay) repliesWith(Nothing)        {}
func (Hash) repliesWith(string)           {}
func (Export) repliesWith(Nothing)        {}
func (ExportKernels) repliesWith(Nothing) {}
func (Unroll) repliesWith(Nothing)        {}
func (RunSpecimen) repliesWith(Nothing)   {}
func (BurnBenchmark) repliesWith(Report)  {}
func (BurnMix) repliesWith(Report)        {}

// wireTypes lists every type of ours that travels in an interface.
func wireTypes() []any {
	return []any{
		ListDevices{}, ProbeDevice{}, Measure{}, Check{}, Build{}, Compile{}, Reference{}, Hash{}, Export{},
		Replay{}, Unroll{}, RunSpecimen{}, Built{},
		ExportKernels{}, BurnBenchmark{}, BurnMix{},
		Request{}, Reply{}, NewInput{}, Printing{}, Stopped{}, Leaving, BurnStart{}, Tick{},
		Nothing{}, Listing{}, Report{}, Answers{}, CompileTimes{},
	}
}

// Nothing is the body of a reply whose verdict says it all.
type Nothing struct{}

// ListDevices asks for the machine's devices.
type ListDevices struct{}

// A Listing is what a worker sees of the machine's devices.
type Listing struct {
	Devices []record.Device
	// PassedOver describes each platform and device that failed, and so is not among Devices. It also
	// has the OpenCL drivers and the variables that the loader passed over.
	PassedOver []string
}

// ProbeDevice asks whether a device can be opened.
type ProbeDevice struct{ Device record.Device }

// A Round holds what Check and Measure have in common.
type Round struct {
	// HashInput adds the input's hash to the report. One round of a case is enough for that.
	HashInput bool
	// DescribeProgram adds what the compiler made of the source. One round is enough for that too.
	DescribeProgram bool
	// SecondInput asks for a check on a second input, after the timed one. One round of a case is enough for that.
	SecondInput bool
	// SaveTo is the folder for the buffers, or "".
	SaveTo string
	// SkipTeardown is for a case whose OpenCL driver has failed to release a context before.
	SkipTeardown bool
}

// Check asks for a round that checks its executions and does not time them.
type Check struct{ Round }

// Measure asks for a round that checks and times its executions.
type Measure struct {
	Round
	Sampling Sampling
}

// Sampling is what the parent has decided about a round's samples.
type Sampling struct {
	// Method is the timing method of the case's earlier rounds, or "".
	Method string
	Role   Role
	// Companions counts the other workers that this command has on the device.
	Companions int
	// KeepAwake keeps the host's cores from sleeping between samples.
	KeepAwake bool
	// Patience is how long the round may wait for undisturbed cores. Cores count as undisturbed if their probe time and
	// core-to-core latency are near the values below, each of which is 0 if it is not known yet.
	Patience            time.Duration
	ProbeNS, ExchangeNS int64
}

// WaitPhase is the phase that holds what a round used of its Patience.
const WaitPhase = "wait"

// SecondInputPhase is the phase that holds all of a round's work on second inputs.
const SecondInputPhase = "second_input"

// A Role is a worker's part in taking samples in turn with another.
type Role int

// The roles.
const (
	Alone Role = iota
	Leads
	Follows
)

// A Report is what a round or a burn found.
type Report struct {
	// Case has neither the case's names nor its status, which is in the verdict.
	Case record.Case
	// DeviceBytes is the size of the case's buffers.
	DeviceBytes int
	Fit         Fit
	// RightOutputs has the host's checksums of outputs for the timed input that have met their reference.
	RightOutputs []uint64
	// Telemetry spans the worker's time on the device.
	Telemetry *record.Telemetry
}

// Build asks whether the case's program builds and suits its launches. It makes no data, and runs nothing.
type Build struct{}

// Compile asks for the times of the build and of the first execution, which is checked.
type Compile struct{}

// CompileTimes are those times.
type CompileTimes struct{ BuildNS, FirstLaunchNS int64 }

// Reference asks for a reference variant's outputs, to be written to a file from an offset on.
type Reference struct {
	Path   string
	Offset int64
	// SecondInput also asks for the outputs on the second input.
	SecondInput bool
}

// Replay asks for one execution that is not checked. Each buffer that the kernels may write goes to a file of its
// name in Folder. The worker keeps the program for later requests.
type Replay struct{ Folder string }

// Hash asks for the SHA-256 of the case's input, which is "" if the host driver did not declare the case.
// It does not open the device.
type Hash struct{}

// ExportKernels asks for the case's program alone, in an empty folder. It does not open the device.
type ExportKernels struct{ Folder string }

// Export asks for a reproducer in an empty folder. It does not open the device.
type Export struct {
	Folder string
	// SecondInput, unless it is 0, is the number of a second input to run after the timed one.
	SecondInput int
}

// Unroll asks for the case as a specimen.Sequence, in a file. It does not open the device.
type Unroll struct {
	Path string
	// SecondInput, unless it is 0, is the number of a second input to take in place of the timed one.
	SecondInput int
}

// RunSpecimen asks to run the specimen in a file, and to replace that file with its specimen.Outcome.
type RunSpecimen struct {
	Path string
	// Twice asks for a second execution, on poisoned local memory. The verdict is Wrong if the two differ.
	Twice bool
}

// Built says that a specimen's program has been built, so whatever fails from now on is not the build.
type Built struct{}
