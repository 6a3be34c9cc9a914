package harness

import (
	"slices"
	"strings"
)

// Device holds what a driver may shape its launches by.
type Device struct {
	ComputeUnits int
	// MaxGroupSize is the most work-items that a work-group can have.
	MaxGroupSize int
	// GlobalMemory is the device's memory, and LocalMemory what it reports for a work-group, in bytes.
	GlobalMemory, LocalMemory int
	// MaxBuffer is the most bytes that a Buffer can have, which leaves room for its guard zones.
	MaxBuffer int
	// NvidiaSM is the compute capability, such as 90, on NVIDIA's runtime, and else 0.
	// Kernels see it as NVIDIA_SM.
	NvidiaSM int
	// NoInt64 is set on an embedded device whose kernels cannot use long and ulong.
	// Kernels see it as NO_INT64.
	NoInt64 bool
	// MinSubgroupSize is the size of the device's narrowest sub-group, or 0 if it does not tell.
	MinSubgroupSize int
	// WorkGroupFunctions is set if kernels can call work_group_reduce_add and its kin, after UseNewestLanguage.
	WorkGroupFunctions bool
	// DeviceFence is set if blocks/fence.cl reaches other work-groups, after UseNewestLanguage or on NVIDIA's runtime.
	// Without it, only the end of a launch hands data from one group to another.
	DeviceFence bool
	// VectorWidth is how many floats a native vector holds, or 0 if the device does not tell.
	VectorWidth int
	// Embedded is set on a device of the embedded profile.
	Embedded bool
	// Float, Double and Half say how the device computes in each type.
	Float, Double, Half FloatSupport

	extensions        []string
	reportedLocalOnly bool
	isGPU             bool
}

// FloatSupport tells which parts of IEEE 754 a device has for one type.
type FloatSupport struct {
	Denormals, InfinitiesAndNaNs bool
	// RoundToNearest is false on a device that rounds toward zero.
	RoundToNearest bool
}

// floatSupport reads a cl_device_fp_config.
func floatSupport(config int) FloatSupport {
	return FloatSupport{Denormals: config&1 != 0, InfinitiesAndNaNs: config&2 != 0, RoundToNearest: config&4 != 0}
}

// Has reports whether the device has an extension.
func (d Device) Has(extension string) bool { return slices.Contains(d.extensions, extension) }

// FitGroup returns size, halved until a work-group can have that many work-items. It is for a
// launch whose size no define sets.
func (d Device) FitGroup(size int) int {
	for size > max(d.MaxGroupSize, 1) {
		size /= 2
	}
	return size
}

// Registers returns about how many 32-bit registers a work-item can use without spills, in sub-groups of that many
// lanes. Pass 0 for a kernel that leaves their size to the compiler.
func (d Device) Registers(lanes int) int {
	const usual, ofIntelThread, intelNarrowest = 256, 128, 8
	if !d.isGPU || !d.Has("cl_intel_required_subgroup_size") {
		return usual
	}
	// A sub-group is one hardware thread, whose registers are each as wide as the narrowest sub-group.
	width := max(d.MinSubgroupSize, intelNarrowest)
	return ofIntelThread * width / max(lanes, width)
}

// GrantedLocalMemory returns the bytes that a work-group's local arrays can take. That is more than
// LocalMemory where NVIDIA's runtime reports 48 KiB and yet grants what the hardware has. If the
// compiler refuses such arrays, the driver is called again, and this is then LocalMemory.
func (d Device) GrantedLocalMemory() int {
	const hopper, hopperBytes = 90, 227 << 10
	if d.NvidiaSM == hopper && !d.reportedLocalOnly {
		return hopperBytes
	}
	return d.LocalMemory
}

// Device describes the device that the case runs on.
func (c *Case) Device() Device {
	d := c.job().Device
	return Device{
		ComputeUnits: d.ComputeUnits, MaxGroupSize: d.MaxGroupSize,
		GlobalMemory: d.GlobalMemory, MaxBuffer: c.job().MaxBuffer(), LocalMemory: d.LocalMemory,
		NvidiaSM: d.NvidiaSM, NoInt64: d.NoInt64, MinSubgroupSize: d.MinSubgroupSize, VectorWidth: d.VectorWidth,
		WorkGroupFunctions: d.WorkGroupFunctions,
		DeviceFence:        d.DeviceFence && (d.NvidiaSM > 0 || !strings.Contains(c.job().BuildOptions, "-cl-std=CL1")),
		Embedded:           d.Embedded, Float: floatSupport(d.SingleFPConfig),
		Double: floatSupport(d.DoubleFPConfig), Half: floatSupport(d.HalfFPConfig),
		extensions: d.Extensions, reportedLocalOnly: c.job().ReportedLocalOnly, isGPU: d.Type == "gpu",
	}
}

// UseNewestLanguage builds the kernels as OpenCL C 3.0, or as 2.0 on a platform of OpenCL 2.x.
// Compilers default to 1.2, which hides cl_khr_subgroups. A -cl-std in --build-options has precedence.
// It returns false on a platform of OpenCL 1.x, where it changes nothing.
func (c *Case) UseNewestLanguage() bool {
	switch j := c.job(); {
	case strings.HasPrefix(j.Device.PlatformVersion, "OpenCL 1."):
		return false
	case strings.HasPrefix(j.Device.PlatformVersion, "OpenCL 2."):
		j.Language = "CL2.0"
	default:
		j.Language = "CL3.0"
	}
	return true
}

// UseSM90a lets the kernels use the instructions that they mark with blocks/sm_90a.cl, on a device whose NvidiaSM
// is 90. The result gets a note, since OpenCL C alone cannot reach them. If the build fails, the host driver is called
// again, as GrantedLocalMemory describes.
func (c *Case) UseSM90a() {
	c.job().SM90a = true
	c.Note("the kernels use instructions of sm_90a, so their PTX was given that target and built again as a binary")
}
