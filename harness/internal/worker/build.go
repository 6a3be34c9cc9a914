package worker

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/sourcemap"
	"clsuite/internal/suggest"
)

const longestLog = 16 << 10

func (r *round) build() (err error) {
	var log string
	options := r.BuildOptions
	if r.job.Language != "" && !strings.Contains(options, "-cl-std") {
		options += " -cl-std=" + r.job.Language
	}
	if r.Recipe != nil {
		options += " " + opencl.KeepParameters
	}
	text := r.macros() + r.Source
	r.program, log, err = r.context.Build(text, strings.TrimSpace(options))
	log = sourcemap.Trace(text).Relocate(log)
	log = strings.ToValidUTF8(log[:min(len(log), longestLog)], "")
	// Compilers fail with all sorts of codes, even CL_OUT_OF_HOST_MEMORY, which elsewhere means a skip.
	if err != nil {
		return job.Stop{Status: record.BuildError, Message: strings.TrimSpace(err.Error() + "\n" + log)}
	}
	if strings.Contains(log, "warning:") {
		r.warn(record.CompilerWarning, "the compiler warns:\n%s", log)
	}
	return nil
}

// macros writes the defines as source. That has the effect of -D, without the rules for quoting
// options, which differ between runtimes.
func (r *round) macros() string {
	defines := r.job.Defines
	if r.Device.NvidiaSM > 0 {
		defines = record.Values{"NVIDIA_SM": r.Device.NvidiaSM}.With(defines)
	}
	if r.Device.NoInt64 {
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
func (r *round) bind(step job.Step) (*opencl.Kernel, error) {
	kernel, err := r.kernel(step.Kernel)
	if err != nil {
		return nil, err
	}
	if len(step.Args) != kernel.Args {
		return nil, fmt.Errorf("it takes %d arguments, and the launch gives %d", kernel.Args, len(step.Args))
	}
	if err := r.fitsDevice(kernel, step); err != nil {
		return nil, err
	}
	for i, arg := range step.Args {
		if err := r.setArg(kernel, i, arg); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return kernel, nil
}

func (r *round) kernel(name string) (*opencl.Kernel, error) {
	if kernel, made := r.kernels[name]; made {
		return kernel, nil
	}
	kernel, err := r.program.NewKernel(name)
	if errors.Is(err, opencl.InvalidKernelName) {
		names, _ := r.program.KernelNames()
		return nil, job.Stop{Status: record.BuildError, Message: suggest.Unknown("kernel", name, names).Error()}
	}
	r.kernels[name] = kernel
	return kernel, err
}

func (r *round) setArg(kernel *opencl.Kernel, index int, arg job.Arg) error {
	switch {
	case arg.Buffer != nil:
		return kernel.SetBuffer(index, r.memory[arg.Buffer].body)
	case arg.Value == nil:
		return kernel.SetLocal(index, arg.LocalBytes)
	}
	value, err := binary.Append(nil, binary.NativeEndian, arg.Value)
	if err != nil {
		return err
	}
	return kernel.SetValue(index, value)
}

func (r *round) fitsDevice(kernel *opencl.Kernel, step job.Step) error {
	if size := groupSize(step); size > r.Device.MaxGroupSize {
		return skipped("kernel %s needs work-groups of %d, and the device allows %d", step.Kernel, size, r.Device.MaxGroupSize)
	}
	for axis, size := range step.Local {
		if axis < len(r.Device.MaxItemSizes) && size > r.Device.MaxItemSizes[axis] {
			return skipped("kernel %s needs work-groups of %d in dimension %d, and the device allows %d",
				step.Kernel, size, axis, r.Device.MaxItemSizes[axis])
		}
	}
	// NVIDIA's compiler accepts local arrays past the size that the device reports, and itself
	// refuses what cannot run.
	local := kernel.LocalBytes
	if r.Device.NvidiaSM > 0 {
		local = 0
	}
	for _, arg := range step.Args {
		local += arg.LocalBytes
	}
	if local > r.Device.LocalMemory {
		return skipped("kernel %s needs %d bytes of local memory, and the device has %d", step.Kernel, local, r.Device.LocalMemory)
	}
	return nil
}

func groupSize(step job.Step) int {
	size := 1
	for _, length := range step.Local {
		size *= length
	}
	return size
}

func skipped(format string, args ...any) error {
	return job.Stop{Status: record.Skipped, Message: fmt.Sprintf(format, args...)}
}
