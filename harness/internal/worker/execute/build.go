package execute

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/clsource"
	"clsuite/internal/format/sourcemap"
	"clsuite/internal/suggest"
)

const longestLog = 16 << 10

// KeepParameters is the build option without which CheckSignatures may have nothing to go by.
const KeepParameters = opencl.KeepParameters

var mentionsInt64 = regexp.MustCompile(`(?i)\bu?long\d*\b|int64|64-bit`)

// On a CPU whose registers are narrower than a vector, Clang warns at every call that the calling convention changes.
// That cannot matter, since a program is compiled as a whole. PoCL's log has one line for each warning.
var wideVectorWarning = regexp.MustCompile(`(?m)^.*AVX vector .* changes the ABI$\n?`)

// Build compiles the job's program, and returns the compiler's warnings and errors.
func (s *Session) Build(source, options string) (log string, err error) {
	s.text, s.options = AsBuilt(s.Job, source, options)
	if s.UsesPtxas() {
		s.options += reportOption
	}
	s.program, log, err = s.context.Build(s.text, s.options)
	if err == nil && s.Job.SM90a {
		var second string
		s.program, second, err = s.rebuildForSM90a(s.program)
		log += second
	}
	return s.judgeBuild(sourcemap.Trace(s.text).Relocate(log), err)
}

// AsBuilt returns the text and the options that the compiler gets.
func AsBuilt(j *job.Job, source, options string) (text, allOptions string) {
	if j.Language != "" && !strings.Contains(options, "-cl-std") {
		options += " -cl-std=" + j.Language
	}
	if j.Generated != "" {
		source += "\n#line 1 \"generated\"\n" + j.Generated
	}
	defines := macros(j)
	return defines + clsource.OutsideMarks(source, options, defines) + source, strings.TrimSpace(options)
}

// BuildSPIRV is Build for a module, which no define can reach.
func (s *Session) BuildSPIRV(module []byte, options string) (log string, err error) {
	s.module, s.options = module, strings.TrimSpace(options)
	s.program, log, err = s.context.BuildSPIRV(module, s.options)
	// The header's second word has the version. Runtimes also take some that they do not list.
	version, listed := fmt.Sprintf("SPIR-V_%d.%d", module[6], module[5]), s.context.SPIRVVersions()
	switch {
	case errors.Is(err, opencl.ErrNoSPIRV):
		return "", job.Stop{Status: record.Skipped, Message: err.Error()}
	case err != nil && version > slices.Max(listed):
		return log, job.Stop{Status: record.Skipped,
			Message: fmt.Sprintf("the module is of %s, and the runtime takes up to %s", version, slices.Max(listed))}
	}
	return s.judgeBuild(log, err)
}

func (s *Session) judgeBuild(log string, err error) (string, error) {
	s.log, log = log, withoutPtxasReport(wideVectorWarning.ReplaceAllString(log, ""))
	log = strings.ToValidUTF8(log[:min(len(log), longestLog)], "")
	switch {
	case err == nil:
		return log, nil
	case s.Device.NoInt64 && mentionsInt64.MatchString(log):
		return log, job.Stop{Status: record.Skipped, Message: "the device lacks 64-bit integers"}
	}
	// Compilers fail with all sorts of codes, even CL_OUT_OF_HOST_MEMORY, which elsewhere means a skip.
	return log, job.Stop{Status: record.BuildError, Message: strings.TrimSpace(err.Error() + "\n" + log)}
}

// macros writes the defines as source. That has the effect of -D, without the rules for quoting
// options, which differ between runtimes.
func macros(j *job.Job) string {
	defines := j.Defines
	if j.Device.NvidiaSM > 0 {
		defines = record.Values{"NVIDIA_SM": j.Device.NvidiaSM}.With(defines)
	}
	if j.Device.NoInt64 {
		defines = record.Values{"NO_INT64": true}.With(defines)
	}
	return "#line 1 \"defines\"\n" + manifest.DefineLines(defines)
}

// bind returns a launch's kernel with its arguments set.
func (s *Session) bind(step job.Step) (*opencl.Kernel, error) {
	kernel, err := s.kernel(step.Kernel)
	if err != nil {
		return nil, err
	}
	if len(step.Args) != kernel.Args {
		return nil, fmt.Errorf("it takes %d arguments, and the launch gives %d", kernel.Args, len(step.Args))
	}
	if err := s.fitsDevice(kernel, step); err != nil {
		return nil, err
	}
	localBytes := kernel.LocalBytes
	for i, arg := range step.Args {
		if arg.Name != "" {
			i = s.positions[parameterName{step.Kernel, arg.Name}]
		}
		localBytes += arg.LocalBytes
		err := s.setArg(kernel, i, arg)
		if errors.Is(err, opencl.InvalidArgSize) && isStruct(arg) {
			return nil, wrongSize(arg, fmt.Sprintf("argument %d of kernel %s has another size", i+1, step.Kernel))
		}
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w%s", i+1, err, placeOf(arg))
		}
	}
	s.localBytes = max(s.localBytes, localBytes)
	if s.Executions == 1 {
		s.noteLaunch(step, localBytes)
	}
	return kernel, nil
}

func (s *Session) kernel(name string) (*opencl.Kernel, error) {
	if kernel, made := s.kernels[name]; made {
		return kernel, nil
	}
	kernel, err := s.program.NewKernel(name)
	if errors.Is(err, opencl.InvalidKernelName) {
		names, _ := s.program.KernelNames()
		message := suggest.Unknown("kernel", name, names).Error()
		// Oclgrind gives this error for a kernel with an instruction that it cannot run.
		if slices.Contains(names, name) {
			message = "the runtime compiled the kernel " + name + ", but cannot load it"
		}
		return nil, job.Stop{Status: record.BuildError, Message: message}
	}
	s.kernels[name] = kernel
	return kernel, err
}

func (s *Session) setArg(kernel *opencl.Kernel, index int, arg job.Arg) error {
	switch {
	case arg.Buffer != nil && arg.Buffer.Image != nil:
		return kernel.SetImage(index, *s.present(arg.Buffer).image)
	case arg.Buffer != nil && arg.Buffer.InSVM():
		return kernel.SetSVM(index, s.memory[arg.Buffer].shared[s.Job.GuardBytes:])
	case arg.Part != nil:
		part, err := s.subBuffer(arg.Buffer, *arg.Part)
		if err != nil {
			return err
		}
		return kernel.SetBuffer(index, part)
	case arg.Buffer != nil:
		return kernel.SetBuffer(index, s.body(arg.Buffer))
	case arg.Null:
		return kernel.SetBuffer(index, opencl.Buffer{})
	case arg.Sampler != nil:
		return s.setSampler(kernel, index, *arg.Sampler)
	case arg.Value == nil:
		return kernel.SetLocal(index, arg.LocalBytes)
	}
	value, err := binary.Append(nil, binary.NativeEndian, arg.Value)
	if err != nil {
		return err
	}
	return kernel.SetValue(index, value)
}
