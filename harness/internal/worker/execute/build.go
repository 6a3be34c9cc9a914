package execute

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/sourcemap"
	"clsuite/internal/suggest"
)

const longestLog = 16 << 10

var mentionsInt64 = regexp.MustCompile(`(?i)\bu?long\d*\b|int64|64-bit`)

// Build compiles the job's program, and returns the compiler's log.
func (s *Session) Build(source, options string) (log string, err error) {
	if s.Job.Language != "" && !strings.Contains(options, "-cl-std") {
		options += " -cl-std=" + s.Job.Language
	}
	text := s.macros() + source
	s.program, log, err = s.Context.Build(text, strings.TrimSpace(options))
	log = sourcemap.Trace(text).Relocate(log)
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
func (s *Session) macros() string {
	defines := s.Job.Defines
	if s.Device.NvidiaSM > 0 {
		defines = record.Values{"NVIDIA_SM": s.Device.NvidiaSM}.With(defines)
	}
	if s.Device.NoInt64 {
		defines = record.Values{"NO_INT64": true}.With(defines)
	}
	var text strings.Builder
	text.WriteString("#line 1 \"defines\"\n")
	for _, name := range defines.Names() {
		value := record.FormatValue(defines[name])
		if set, isBool := defines[name].(bool); isBool {
			value = map[bool]string{false: "0", true: "1"}[set]
		}
		fmt.Fprintf(&text, "#define %s %s\n", name, value)
	}
	return text.String()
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
	for i, arg := range step.Args {
		if err := s.setArg(kernel, i, arg); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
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
		return nil, job.Stop{Status: record.BuildError, Message: suggest.Unknown("kernel", name, names).Error()}
	}
	s.kernels[name] = kernel
	return kernel, err
}

func (s *Session) setArg(kernel *opencl.Kernel, index int, arg job.Arg) error {
	switch {
	case arg.Buffer != nil:
		return kernel.SetBuffer(index, s.memory[arg.Buffer].body)
	case arg.Value == nil:
		return kernel.SetLocal(index, arg.LocalBytes)
	}
	value, err := binary.Append(nil, binary.NativeEndian, arg.Value)
	if err != nil {
		return err
	}
	return kernel.SetValue(index, value)
}
