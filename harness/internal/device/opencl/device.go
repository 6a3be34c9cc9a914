package opencl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clsuite/harness/internal/record"
)

const (
	platformVersion = 0x0901
	platformName    = 0x0902

	deviceType              = 0x1000
	deviceMaxComputeUnits   = 0x1002
	deviceMaxWorkGroupSize  = 0x1004
	deviceMaxWorkItemSizes  = 0x1005
	deviceMaxClockFrequency = 0x100C
	deviceMaxMemAllocSize   = 0x1010
	deviceMemBaseAddrAlign  = 0x1019
	deviceSingleFPConfig    = 0x101B
	deviceGlobalCacheSize   = 0x101E
	deviceGlobalMemSize     = 0x101F
	deviceLocalMemSize      = 0x1023
	deviceAvailable         = 0x1027
	deviceCompilerAvailable = 0x1028
	deviceName              = 0x102B
	deviceVendor            = 0x102C
	driverVersion           = 0x102D
	deviceProfile           = 0x102E
	deviceExtensions        = 0x1030
	deviceDoubleFPConfig    = 0x1032
	deviceHalfFPConfig      = 0x1033
	deviceHostUnifiedMemory = 0x1035
	deviceNativeWidthFloat  = 0x103A
	deviceLanguageVersion   = 0x103D
	deviceMaxNumSubGroups   = 0x105C
	deviceAtomicMemory      = 0x1063
	deviceAtomicFences      = 0x1064
	deviceGroupFunctions    = 0x1068

	typeCPU         = 1 << 1
	typeGPU         = 1 << 2
	typeAccelerator = 1 << 3
	typeAll         = 0xFFFFFFFF
)

// A Device is an OpenCL device and its description.
type Device struct {
	record.Device
	platform, id handle
}

// Devices lists the devices of all platforms, and describes those that it had to pass over: a broken
// platform does not hide the others. It is an error if no device is left.
func Devices() (devices []Device, passedOver []string, err error) {
	defer keepSignalHandlers()()
	if err := load(); err != nil {
		return nil, nil, err
	}
	platforms, err := handles("clGetPlatformIDs", clGetPlatformIDs)
	if errors.Is(err, platformNotFound) || err == nil && len(platforms) == 0 {
		return nil, nil, ErrNoDriver
	}
	if err != nil {
		return nil, nil, err
	}
	var empty []string
	for _, platform := range platforms {
		name := (&query{get: clGetPlatformInfo, object: platform}).name(platformName)
		ids, err := handles("clGetDeviceIDs", func(capacity uint32, ids *handle, count *uint32) int32 {
			return clGetDeviceIDs(platform, typeAll, capacity, ids, count)
		})
		if err != nil && !errors.Is(err, deviceNotFound) {
			passedOver = append(passedOver, fmt.Sprintf("the platform %s is passed over: %v", name, err))
		} else if len(ids) == 0 {
			empty = append(empty, whyEmpty(name))
		}
		var listed []*record.Device
		// With room for all of the platform's devices, the pointers in listed stay valid.
		devices = slices.Grow(devices, len(ids))
		for _, id := range ids {
			device, err := describe(platform, id)
			if err != nil {
				passedOver = append(passedOver, fmt.Sprintf("the device %s of %s is passed over: %v", cmp.Or(device.Name, "without a name"), name, err))
				continue
			}
			device.Index = len(devices)
			devices = append(devices, device)
			listed = append(listed, &devices[device.Index].Device)
		}
		record.NumberTwins(listed)
	}
	if len(devices) == 0 {
		return nil, nil, errors.New(strings.Join(slices.Concat([]string{"an OpenCL driver is installed, but it offers no device"}, passedOver, empty), "\n"))
	}
	return devices, passedOver, nil
}

// Find returns the device that an earlier listing described. Its index has moved if a card before it
// has vanished since.
func Find(was record.Device) (Device, error) {
	devices, _, err := Devices()
	if err != nil {
		return Device{}, err
	}
	isIt := func(d Device) bool { return d.SameDevice(was) }
	if was.Index < len(devices) && isIt(devices[was.Index]) {
		return devices[was.Index], nil
	}
	if moved := slices.IndexFunc(devices, isIt); moved >= 0 {
		return devices[moved], nil
	}
	return Device{}, fmt.Errorf("the device has vanished: device %d is no longer %s", was.Index, was.Name)
}

func handles(call string, get func(capacity uint32, ids *handle, count *uint32) int32) ([]handle, error) {
	var count uint32
	if err := check(call, get(0, nil, &count)); err != nil || count == 0 {
		return nil, err
	}
	ids := make([]handle, count)
	if err := check(call, get(count, &ids[0], nil)); err != nil {
		return nil, err
	}
	return ids, nil
}

func describe(platform, id handle) (Device, error) {
	p := &query{call: "clGetPlatformInfo", get: clGetPlatformInfo, object: platform}
	q := &query{call: "clGetDeviceInfo", get: clGetDeviceInfo, object: id}
	// A device can be used without these properties, so a query that fails gives 0 or "".
	lenient := func() *query { return &query{get: clGetDeviceInfo, object: id} }
	d := record.Device{
		Name:            q.name(deviceName),
		Type:            typeName(number[uint64](q, deviceType)),
		Vendor:          lenient().name(deviceVendor),
		Platform:        p.name(platformName),
		PlatformVersion: p.name(platformVersion),
		DriverVersion:   lenient().name(driverVersion),
		ComputeUnits:    number[uint32](q, deviceMaxComputeUnits),
		ClockMHz:        number[uint32](lenient(), deviceMaxClockFrequency),
		VectorWidth:     number[uint32](lenient(), deviceNativeWidthFloat),
		MaxGroupSize:    number[uintptr](q, deviceMaxWorkGroupSize),
		GlobalMemory:    number[uint64](q, deviceGlobalMemSize),
		MaxAllocation:   number[uint64](q, deviceMaxMemAllocSize),
		LocalMemory:     number[uint64](q, deviceLocalMemSize),
		Cache:           number[uint64](lenient(), deviceGlobalCacheSize),
		Alignment:       number[uint32](q, deviceMemBaseAddrAlign) / 8,
		Embedded:        lenient().text(deviceProfile) == "EMBEDDED_PROFILE",
		SingleFPConfig:  number[uint64](lenient(), deviceSingleFPConfig),
		DoubleFPConfig:  number[uint64](lenient(), deviceDoubleFPConfig),
		HalfFPConfig:    number[uint64](lenient(), deviceHalfFPConfig),
		Extensions:      strings.Fields(q.text(deviceExtensions)),
	}
	d.NoInt64 = d.Embedded && !d.Has("cles_khr_int64")
	for _, size := range list[uintptr](lenient(), deviceMaxWorkItemSizes) {
		d.MaxItemSizes = append(d.MaxItemSizes, int(size))
	}
	describeArchitecture(&d, id)
	d.UUID, d.PCI = uuid(d, id), pciAddress(d, id)
	d.Unusable = whyUnusable(d, id)
	// OpenCL 2.0 deprecated this query, so a runtime may refuse it.
	d.SharesHostRAM = number[uint32](lenient(), deviceHostUnifiedMemory) != 0 || d.Type == "cpu"
	// OpenCL C 2.0 always has these functions. OpenCL 3.0 made them optional, and added the query.
	d.WorkGroupFunctions = number[uint32](lenient(), deviceGroupFunctions) != 0 ||
		strings.HasPrefix(lenient().text(deviceLanguageVersion), "OpenCL C 2.")
	d.DeviceFence = hasDeviceFence(d, lenient)
	// This query came with OpenCL 2.1.
	if most := number[uint32](lenient(), deviceMaxNumSubGroups); most > 0 && d.MinSubgroupSize == 0 {
		d.MinSubgroupSize = d.MaxGroupSize / most
	}
	return Device{Device: d, platform: platform, id: id}, cmp.Or(p.err, q.err)
}

// hasDeviceFence reports whether a fence can reach the whole device. NVIDIA's PTX and OpenCL C 2.0 have such a fence,
// OpenCL 1.2 has none, and in OpenCL 3.0 it is optional.
func hasDeviceFence(d record.Device, ask func() *query) bool {
	const acquireRelease, deviceScope = 1 << 1, 1 << 5
	switch {
	case d.NvidiaSM > 0:
		return true
	case strings.HasPrefix(d.PlatformVersion, "OpenCL 1."):
		return false
	case strings.HasPrefix(d.PlatformVersion, "OpenCL 2."):
		return strings.HasPrefix(ask().text(deviceLanguageVersion), "OpenCL C 2.")
	}
	// The compiler defines the scope's macro by the atomics' capabilities, and not by the fences'.
	fences, atomics := number[uint64](ask(), deviceAtomicFences), number[uint64](ask(), deviceAtomicMemory)
	return fences&acquireRelease != 0 && fences&atomics&deviceScope != 0
}

// typeName tests for a CPU first, because Oclgrind claims every type.
func typeName(bits int) string {
	switch {
	case bits&typeCPU != 0:
		return "cpu"
	case bits&typeGPU != 0:
		return "gpu"
	case bits&typeAccelerator != 0:
		return "accelerator"
	}
	return "custom"
}
