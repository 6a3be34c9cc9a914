package execute

import (
	"errors"
	"fmt"

	"clsuite/harness/internal/bench/job"
	"clsuite/harness/internal/device/opencl"
	"clsuite/harness/internal/record"
)

// A Misfit is a launch that is past a limit of the device or of its kernel.
type Misfit struct {
	Message string
	// MaxGroupSize is a limit on work-groups under which the launch may fit.
	MaxGroupSize int
	// OfLocalMemory is set if the kernel needs too much local memory.
	OfLocalMemory bool
}

func (m Misfit) Error() string { return m.Message }

func misfit(maxGroupSize int, format string, args ...any) error {
	return Misfit{Message: fmt.Sprintf(format, args...), MaxGroupSize: maxGroupSize}
}

// OutOfMemory reports whether a call failed for lack of memory on the device or on the host.
func OutOfMemory(err error) bool {
	return errors.Is(err, opencl.AllocationFailure) || errors.Is(err, opencl.OutOfHostMemory)
}

// OutOfResources reports whether a call failed with CL_OUT_OF_RESOURCES, which has many causes.
func OutOfResources(err error) bool { return errors.Is(err, opencl.OutOfResources) }

// CheckShapes finds a work-group that the device cannot have, before anything is built.
func CheckShapes(device record.Device, steps ...job.Step) error {
	for _, step := range steps {
		size := groupSize(step)
		if size > device.MaxGroupSize {
			return misfit(device.MaxGroupSize, "kernel %s needs work-groups of %d, and the device allows %d",
				step.Kernel, size, device.MaxGroupSize)
		}
		for axis, length := range step.Local[:min(len(step.Local), len(device.MaxItemSizes))] {
			if most := device.MaxItemSizes[axis]; length > most {
				return misfit(size/length*most, "kernel %s needs work-groups of %d in dimension %d, and the device allows %d",
					step.Kernel, length, axis, most)
			}
		}
	}
	return nil
}

func (s *Session) fitsDevice(kernel *opencl.Kernel, step job.Step) error {
	if err := CheckShapes(s.Device, step); err != nil {
		return err
	}
	// NVIDIA's compiler accepts local arrays past the size that the device reports, and itself
	// refuses what cannot run.
	local := kernel.LocalBytes
	if s.Device.NvidiaSM > 0 {
		local = 0
	}
	for _, arg := range step.Args {
		local += arg.LocalBytes
	}
	if local > s.Device.LocalMemory {
		// Most local arrays grow with the work-group.
		message := fmt.Sprintf("kernel %s needs %d bytes of local memory, and the device has %d",
			step.Kernel, local, s.Device.LocalMemory)
		return Misfit{Message: message, MaxGroupSize: groupSize(step) / 2, OfLocalMemory: true}
	}
	return nil
}

func groupSize(step job.Step) int { return job.Product(step.Local) }
