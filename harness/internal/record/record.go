// Package record defines the result file.
package record

import (
	"cmp"
	"slices"
	"time"
)

// Format is the version of the result file that this program writes, and the newest it reads.
const Format = 1

// A Result is one run on one device.
type Result struct {
	Format       int       `json:"format"`
	SuiteVersion string    `json:"suite_version"`
	Started      time.Time `json:"started"`
	// Resumed holds the times at which the run went on after an interruption.
	Resumed []time.Time `json:"resumed,omitempty"`
	// Unfinished marks a run that is in progress or was cut short.
	Unfinished bool `json:"unfinished,omitempty"`
	// Labels are the user's own, from --label.
	Labels   map[string]string `json:"labels,omitempty"`
	Host     Host              `json:"host"`
	Settings Settings          `json:"settings"`
	Device   Device            `json:"device"`
	// Telemetry is nil where no source knows the device.
	Telemetry *Telemetry `json:"telemetry,omitempty"`
	// Rated is nil where no rating is known, and in older results.
	Rated Ratings `json:"rated,omitempty"`
	Cases []*Case `json:"cases"`
	// Plan lists all the cases of an unfinished run, also those that have had no round yet.
	Plan []Planned `json:"plan,omitempty"`
	// Replay holds a baseline's kernels, as they were measured again beside the cases.
	Replay *Replay `json:"replay,omitempty"`
	// Kernels is an archive that only older results hold. It is kept, and never run.
	Kernels []byte `json:"kernels_tgz,omitempty"`

	// Metric is set in a View that shows other times than the kernels'.
	Metric Metric `json:"-"`
}

// Ratings are the limits that a device is built for, by the names that peak gives them.
type Ratings map[string]Rating

// A Rating is in GFLOP/s or GB/s. Basis says how it was worked out, such as "PCIe 5 ×16".
type Rating struct {
	GigaPerS float64 `json:"giga_per_s"`
	Basis    string  `json:"basis"`
}

// Host is the machine that ran the workers.
type Host struct {
	Name  string `json:"name,omitempty"`
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	Cores int    `json:"cores"`
	Go    string `json:"go"`
	// System names the distribution and the kernel, on Linux.
	System string `json:"system,omitempty"`
	// Environment holds the inherited variables that steer an OpenCL runtime.
	Environment map[string]string `json:"environment,omitempty"`
}

// The values of Settings.Cache.
const (
	Cold = "cold"
	Warm = "warm"
)

// Settings are the choices that, with the cases, repeat a run.
type Settings struct {
	Rounds  int           `json:"rounds"`
	Timeout time.Duration `json:"timeout_ns"`
	// Patience is how long a round on a CPU may wait for undisturbed cores, on average.
	Patience  time.Duration `json:"patience_ns"`
	Cache     string        `json:"cache"`
	Defines   Values        `json:"defines,omitempty"`
	BuildOpts string        `json:"build_options,omitempty"`
	// Tuned is the file given with --tuned, as an absolute path.
	Tuned string `json:"tuned,omitempty"`
	// Device is the selector as the user gave it.
	Device string `json:"device,omitempty"`
	// ReferenceDevice selects where reference variants run, if not on the run's own device.
	ReferenceDevice string `json:"reference_device,omitempty"`
	// Benchmarks are the folders given with --benchmarks, as absolute paths.
	Benchmarks []string `json:"benchmarks,omitempty"`
	// Env holds the K=V pairs that were added to the workers' environment. See Conceal for what a result keeps.
	Env []string `json:"env,omitempty"`
	// Pairing is a token that two runs share if they took their rounds in turn.
	Pairing string `json:"pairing,omitempty"`
	// Compile asks for each round's compile time too.
	Compile bool `json:"compile,omitempty"`
	// Seed gives the second inputs and the order of the poisons. It is 0 in older results.
	Seed int `json:"seed,omitempty"`
	// Quick makes a round take fewer samples.
	Quick bool `json:"quick,omitempty"`
	// NoSamples marks a check or a burn. Read it through Operation.
	NoSamples bool `json:"untimed,omitempty"`
	// Burn is the duration that a burn was asked for, and else 0.
	Burn time.Duration `json:"burn_ns,omitempty"`
}

// An Operation is what a run does with its cases.
type Operation int

// The operations.
const (
	Measuring Operation = iota
	Checking
	Burning
)

// Operation returns the one that the settings ask for.
func (s Settings) Operation() Operation {
	switch {
	case s.Burn > 0:
		return Burning
	case s.NoSamples:
		return Checking
	}
	return Measuring
}

// Device describes an OpenCL device.
type Device struct {
	// Index counts the devices of all platforms, as "suite devices" does.
	Index int    `json:"index"`
	Name  string `json:"name"`
	// Board is the product's name under AMD's runtime, whose Name is only the instruction set.
	Board string `json:"board,omitempty"`
	// UUID and PCI, such as 0000:3b:00.0, tell one card from another, where the runtime gives them.
	UUID string `json:"uuid,omitempty"`
	PCI  string `json:"pci,omitempty"`
	// Twin counts the earlier devices of its platform that have the same UUID, or else the same address.
	Twin            int      `json:"twin,omitempty"`
	Type            string   `json:"type"`
	Vendor          string   `json:"vendor"`
	Platform        string   `json:"platform"`
	PlatformVersion string   `json:"platform_version"`
	DriverVersion   string   `json:"driver_version"`
	ComputeUnits    int      `json:"compute_units"`
	ClockMHz        int      `json:"clock_mhz"`
	MaxGroupSize    int      `json:"max_work_group_size"`
	MaxItemSizes    []int    `json:"max_work_item_sizes"`
	GlobalMemory    int      `json:"global_memory_bytes"`
	MaxAllocation   int      `json:"max_allocation_bytes"`
	LocalMemory     int      `json:"local_memory_bytes"`
	Cache           int      `json:"cache_bytes"`
	Alignment       int      `json:"alignment_bytes"`
	SharesHostRAM   bool     `json:"host_unified_memory"`
	NvidiaSM        int      `json:"nvidia_sm,omitempty"`
	Extensions      []string `json:"extensions"`
	// IntelIP is the version of an Intel GPU's architecture, such as 12.55.
	IntelIP string `json:"intel_ip,omitempty"`
	// UnitLanes, the fp32 lanes of a compute unit, and MemoryBusBits are told by AMD's runtime.
	UnitLanes     int `json:"unit_lanes,omitempty"`
	MemoryBusBits int `json:"memory_bus_bits,omitempty"`
	// Watchdog is set if the device reports a limit on a kernel's time, as NVIDIA's do while they drive a display.
	Watchdog bool `json:"watchdog,omitempty"`
	// Unusable says why the device cannot run a case, if that is known.
	Unusable string `json:"unusable,omitempty"`
	// NoInt64 marks a device of the embedded profile that has no 64-bit integers.
	NoInt64 bool `json:"no_int64,omitempty"`
	// Embedded marks a device of the embedded profile.
	Embedded bool `json:"embedded,omitempty"`
	// These hold the bits of CL_DEVICE_SINGLE_FP_CONFIG and its kin, and are 0 for a type that the device lacks.
	SingleFPConfig int `json:"single_fp_config,omitempty"`
	DoubleFPConfig int `json:"double_fp_config,omitempty"`
	HalfFPConfig   int `json:"half_fp_config,omitempty"`
	// MinSubgroupSize is the size of the narrowest sub-group, where the device's limits tell it.
	MinSubgroupSize int `json:"min_subgroup_size,omitempty"`
	// WorkGroupFunctions is set if kernels can call work_group_reduce_add and its kin.
	WorkGroupFunctions bool `json:"work_group_functions,omitempty"`
	// DeviceFence is set if kernels have a fence that reaches other work-groups.
	DeviceFence bool `json:"device_fence,omitempty"`
	// VectorWidth is how many floats a native vector holds.
	VectorWidth int `json:"vector_width,omitempty"`
	// Libraries are those that a worker maps in listing the devices. They tell two builds of a runtime apart.
	Libraries []Library `json:"libraries,omitempty"`
	// RuntimeLibrary is the path of the one among them that drives this device, where that is known.
	RuntimeLibrary string `json:"runtime_library,omitempty"`
}

// A Library is a shared library's file.
type Library struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256,omitempty"`
}

// Has reports whether the device has an extension.
func (d Device) Has(extension string) bool { return slices.Contains(d.Extensions, extension) }

// Simulated reports whether the device is Oclgrind, which checks memory accesses itself.
func (d Device) Simulated() bool { return d.Platform == "Oclgrind" }

// OnHostCores reports whether the device's times are those of the host's own cores.
func (d Device) OnHostCores() bool { return d.Type == "cpu" && !d.Simulated() }

// Status is how a case ended.
type Status string

// The statuses. Only a case that passed has times.
const (
	Pass       Status = "pass"
	Wrong      Status = "wrong"
	Unchecked  Status = "unchecked"
	BuildError Status = "build-error"
	Error      Status = "error"
	Crash      Status = "crash"
	Timeout    Status = "timeout"
	Skipped    Status = "skipped"
)

// Failed reports whether the case was tried and did not pass.
func (s Status) Failed() bool { return s != Pass && s != Skipped }

// A Case is one benchmark, variant, dataset and set of parameters, with what was measured.
type Case struct {
	ID        string `json:"id"`
	Benchmark string `json:"benchmark"`
	Variant   string `json:"variant"`
	Dataset   string `json:"dataset"`
	// BenchmarkPath and DatasetPath are set for those that were given by path.
	BenchmarkPath string `json:"benchmark_path,omitempty"`
	DatasetPath   string `json:"dataset_path,omitempty"`
	// Params are all the parameters. Overrides are those in the id, which differ from the dataset's.
	Params    Values `json:"params"`
	Overrides Values `json:"overrides,omitempty"`
	Defines   Values `json:"defines"`

	InputSHA256  string `json:"input_sha256"`
	SourceSHA256 string `json:"source_sha256"`
	// LaunchesSHA256 identifies the buffers and the launches that the host driver declared.
	LaunchesSHA256 string `json:"launches_sha256,omitempty"`
	// Program is nil for a boundary size, and if the first execution did not end.
	Program *Program `json:"program,omitempty"`

	Status   Status   `json:"status"`
	Message  string   `json:"message"`
	Warnings []string `json:"warnings"`
	// WarningCodes has the code of each of Warnings. Older results have none.
	WarningCodes []WarningCode `json:"warning_codes,omitempty"`
	// Notes inform without counting as warnings under --strict.
	Notes []string `json:"notes,omitempty"`
	// Findings are the sanitizer's reports, with which Message starts.
	Findings []Finding `json:"sanitizer_findings,omitempty"`
	Check    Check     `json:"check"`
	// Reference is set if another kernel gave the right answer.
	Reference *Reference `json:"reference,omitempty"`
	// Recording is set if the right answer is only what a captured program once got.
	Recording *Recording `json:"recording,omitempty"`
	// Fallback is set if the case ran in the place of a variant that could not be built.
	Fallback *Fallback `json:"fallback,omitempty"`
	// Boundary marks one of the boundary sizes that a check adds.
	Boundary bool `json:"boundary,omitempty"`
	// RuledOut marks a skipped size that a check made up, and that the manifest does not allow.
	RuledOut bool `json:"ruled_out,omitempty"`

	KernelNS     float64 `json:"kernel_ns,omitempty"`
	TimingMethod string  `json:"timing_method,omitempty"`
	// CompileNS is the median of the rounds' compile times.
	CompileNS float64 `json:"compile_ns,omitempty"`
	// BuildNS and FirstLaunchNS are the medians of its two parts.
	BuildNS       float64 `json:"compile_build_ns,omitempty"`
	FirstLaunchNS float64 `json:"compile_first_launch_ns,omitempty"`
	Work
	Stages []Stage `json:"stages,omitempty"`
	Rounds []Round `json:"rounds"`
	// Burn takes the place of the rounds in a burn's result, whatever the status.
	Burn *Burn `json:"burn,omitempty"`
}

// The values of Case.TimingMethod, from the best to the worst.
const (
	GatedEvents = "gated-events"
	Events      = "events"
	WallClock   = "wall-clock"
)

// Check sums up the comparison of all outputs with their references.
type Check struct {
	Elements   int     `json:"elements"`
	Mismatches int     `json:"mismatches"`
	MaxError   float64 `json:"max_error"`
	// MaxShare and RMSShare are how much of their bounds the errors take, as in verify.Result.
	MaxShare float64 `json:"max_share,omitempty"`
	RMSShare float64 `json:"rms_share,omitempty"`
	// ULP is set if the check measures errors in units in the last place.
	ULP *ULP `json:"ulp,omitempty"`
	// Executions counts those that were checked, in all rounds, and HostChecks those of them that the host fetched and
	// checked itself. Older results lack both, and checked only each round's first and last execution.
	Executions int `json:"executions,omitempty"`
	HostChecks int `json:"host_checks,omitempty"`
	// WrongExecutions counts the wrong ones, and FirstWrong is the number of the first, from 1.
	WrongExecutions int `json:"wrong_executions,omitempty"`
	FirstWrong      int `json:"first_wrong_execution,omitempty"`
	// Tolerance and ExpectationSHA256 identify the check, so that a comparison can tell when it has changed. A
	// host driver gives only its mean tolerance, and older results have neither.
	Tolerance         string `json:"tolerance,omitempty"`
	ExpectationSHA256 string `json:"expectation_sha256,omitempty"`
	// SecondInput is "" if the case did not get that far. SecondInputs counts those that were tried.
	SecondInput  SecondInput `json:"second_input,omitempty"`
	SecondInputs int         `json:"second_inputs,omitempty"`
}

// NoteSecondInputs records that a worker began this many. Unless it gave their outcome, the last one failed.
func (c *Check) NoteSecondInputs(count int) {
	if count > 0 {
		c.SecondInput, c.SecondInputs = cmp.Or(c.SecondInput, SecondFailed), count
	}
}

// A SecondInput says how a case did on input that its kernels had never seen, or why it was given none.
type SecondInput string

// The outcomes, and the reasons.
const (
	SecondPassed SecondInput = "passed"
	// SecondFailed is about the last of the second inputs that were tried.
	SecondFailed SecondInput = "failed"
	// Remembered means that the kernels cache their answer: only their first execution on each input was slow.
	Remembered SecondInput = "remembered"

	FixedInput    SecondInput = "none-fixed-input"
	SlowReference SecondInput = "none-slow-reference"
	OnSimulator   SecondInput = "none-simulator"
)

// A Reference is the variant that a case was checked against, and where that ran.
type Reference struct {
	Variant       string   `json:"variant"`
	SourceSHA256  string   `json:"source_sha256"`
	Buffers       []string `json:"buffers"`
	Device        string   `json:"device"`
	Platform      string   `json:"platform"`
	DriverVersion string   `json:"driver_version"`
	// Self is set if that is the case's own code on its own device.
	Self bool `json:"self,omitempty"`
	// AgreesWith names the other variant that such a case was held against.
	AgreesWith string `json:"agrees_with,omitempty"`
}

// A Recording names the launch from which a benchmark was captured.
type Recording struct {
	Program string `json:"program" toml:"program"`
	// Launch counts the kernel's launches, from 1.
	Launch        int    `json:"launch" toml:"launch"`
	Device        string `json:"device" toml:"device"`
	Platform      string `json:"platform" toml:"platform"`
	DriverVersion string `json:"driver_version" toml:"driver_version"`
	// Varies names the outputs that differed from one replay to the next.
	Varies []string `json:"varies,omitempty" toml:"varies"`
	// Failure says what went wrong, if the program did not build or the launch did not finish. No output is known then.
	Failure string `json:"failure,omitempty" toml:"failure"`
}

// Work is what one sample must do.
type Work struct {
	Bytes int `json:"bytes"`
	Flops int `json:"flops"`
	Items int `json:"items"`
	// Arithmetic is the kind of operation that Flops counts, as peak names it: fp32, fp64, int32…
	Arithmetic string `json:"arithmetic,omitempty"`
}

// A Stage is a named part of a sample. One with Bytes is a chunk of memory, whose rate should
// match the other chunks'.
type Stage struct {
	Name   string  `json:"name"`
	NS     float64 `json:"ns"`
	Bytes  int     `json:"bytes,omitempty"`
	GBPerS float64 `json:"gb_per_s,omitempty"`
	// Overlaps marks a chunk that shared the device with others.
	Overlaps bool `json:"overlaps,omitempty"`
}

// A Round is what one worker process measured.
type Round struct {
	Started   time.Time          `json:"started,omitzero"`
	SamplesNS Samples            `json:"samples_ns,omitempty"`
	PhasesNS  map[string]int64   `json:"phases_ns"`
	StagesNS  map[string]float64 `json:"stages_ns,omitempty"`
	// CompileNS is the sum of BuildNS and FirstLaunchNS, in a process whose runtime has no cache. Older results
	// have only the sum.
	CompileNS     int64 `json:"compile_ns,omitempty"`
	BuildNS       int64 `json:"compile_build_ns,omitempty"`
	FirstLaunchNS int64 `json:"compile_first_launch_ns,omitempty"`
	// UploadNS and DownloadNS are the times of one execution's transfers. Only a case's first round has them.
	UploadNS   int64 `json:"upload_ns,omitempty"`
	DownloadNS int64 `json:"download_ns,omitempty"`
	// ControlNS is the time of a fixed host-only loop, which tells how fast the machine was.
	ControlNS int64 `json:"control_ns,omitempty"`
	// ProbeNS and ExchangeNS are the median SMT contention and core-to-core latency during the samples on a CPU.
	ProbeNS    int64 `json:"probe_ns,omitempty"`
	ExchangeNS int64 `json:"exchange_ns,omitempty"`
	// SharedDevice marks a round during which another process was using the GPU.
	SharedDevice bool `json:"shared_device,omitempty"`
	// Telemetry is the card's state just after the last sample.
	Telemetry *Reading `json:"telemetry,omitempty"`
}

// A Tally counts a run's cases by how they ended. Those with a warning are also counted in Warned.
type Tally struct{ Passed, Failed, Skipped, Warned int }

// Tally counts the result's cases.
func (r *Result) Tally() (t Tally) {
	for _, c := range r.Cases {
		switch {
		case c.Status == Pass:
			t.Passed++
		case c.Status.Failed():
			t.Failed++
		default:
			t.Skipped++
		}
		if c.Warned() {
			t.Warned++
		}
	}
	return t
}

// CountedWork is what the case's rate counts: its operations, or else its bytes, or else its items. It is at least 1.
func (c *Case) CountedWork() float64 { return float64(max(1, cmp.Or(c.Flops, c.Bytes, c.Items))) }
