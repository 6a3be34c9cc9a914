package opencl

import (
	"errors"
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
	deviceGlobalCacheSize   = 0x101E
	deviceGlobalMemSize     = 0x101F
	deviceLocalMemSize      = 0x1023
	deviceName              = 0x102B
	deviceVendor            = 0x102C
	driverVersion           = 0x102D
	deviceProfile           = 0x102E
	deviceExtensions        = 0x1030
	deviceHostUnifiedMemory = 0x1035
	deviceMaxNumSubGroups   = 0x105C
	deviceCapabilityMajorNV = 0x4000
	deviceCapabilityMinorNV = 0x4001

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

// Devices lists the devices of all platforms. One broken platform does not hide the others:
// its error is returned only if no device is left.
func Devices() ([]Device, error) {
	defer keepSignalHandlers()()
	if err := load(); err != nil {
		return nil, err
	}
	platforms, err := handles("clGetPlatformIDs", clGetPlatformIDs)
	if errors.Is(err, platformNotFound) || err == nil && len(platforms) == 0 {
		return nil, ErrNoDriver
	}
	if err != nil {
		return nil, err
	}
	var devices []Device
	faults := []error{errors.New("an OpenCL driver is installed, but it offers no device: for the CPU, install pocl-opencl-icd")}
	for _, platform := range platforms {
		ids, err := handles("clGetDeviceIDs", func(capacity uint32, ids *handle, count *uint32) int32 {
			return clGetDeviceIDs(platform, typeAll, capacity, ids, count)
		})
		if !errors.Is(err, deviceNotFound) {
			faults = append(faults, err)
		}
		for _, id := range ids {
			device, err := describe(platform, id)
			if faults = append(faults, err); err == nil {
				device.Index = len(devices)
				devices = append(devices, device)
			}
		}
	}
	if len(devices) == 0 {
		return nil, errors.Join(faults...)
	}
	return devices, nil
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
	d := record.Device{
		Name:            q.text(deviceName),
		Type:            typeName(number[uint64](q, deviceType)),
		Vendor:          q.text(deviceVendor),
		Platform:        p.text(platformName),
		PlatformVersion: p.text(platformVersion),
		DriverVersion:   q.text(driverVersion),
		ComputeUnits:    number[uint32](q, deviceMaxComputeUnits),
		ClockMHz:        number[uint32](q, deviceMaxClockFrequency),
		MaxGroupSize:    number[uintptr](q, deviceMaxWorkGroupSize),
		GlobalMemory:    number[uint64](q, deviceGlobalMemSize),
		MaxAllocation:   number[uint64](q, deviceMaxMemAllocSize),
		LocalMemory:     number[uint64](q, deviceLocalMemSize),
		Cache:           number[uint64](q, deviceGlobalCacheSize),
		Alignment:       number[uint32](q, deviceMemBaseAddrAlign) / 8,
		Extensions:      strings.Fields(q.text(deviceExtensions)),
	}
	d.NoInt64 = q.text(deviceProfile) == "EMBEDDED_PROFILE" && !d.Has("cles_khr_int64")
	for _, size := range list[uintptr](q, deviceMaxWorkItemSizes) {
		d.MaxItemSizes = append(d.MaxItemSizes, int(size))
	}
	if d.Has("cl_nv_device_attribute_query") {
		d.NvidiaSM = 10*number[uint32](q, deviceCapabilityMajorNV) + number[uint32](q, deviceCapabilityMinorNV)
	}
	d.UUID, d.PCI = uuid(d, id), pciAddress(d, id)
	err := errors.Join(p.err, q.err)
	// OpenCL 2.0 deprecated this query, so a runtime may refuse it.
	d.SharesHostRAM = number[uint32](q, deviceHostUnifiedMemory) != 0 || d.Type == "cpu"
	// This query came with OpenCL 2.1.
	if most := number[uint32](&query{get: clGetDeviceInfo, object: id}, deviceMaxNumSubGroups); most > 0 {
		d.MinSubgroupSize = d.MaxGroupSize / most
	}
	return Device{Device: d, platform: platform, id: id}, err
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
