package opencl

import (
	"fmt"

	"clsuite/harness/internal/record"
)

const (
	deviceCapabilityMajorNV = 0x4000
	deviceCapabilityMinorNV = 0x4001
	deviceKernelTimeoutNV   = 0x4005
	deviceBoardNameAMD      = 0x4038
	deviceSIMDsPerUnitAMD   = 0x4040
	deviceSIMDWidthAMD      = 0x4041
	deviceWavefrontAMD      = 0x4043
	deviceMemChannelsAMD    = 0x4044
	deviceIPVersionIntel    = 0x4250
)

// describeArchitecture adds what the vendors' attribute queries tell. A query that fails leaves its fact unknown.
func describeArchitecture(d *record.Device, id handle) {
	ask := func(name uint32) int { return number[uint32](&query{get: clGetDeviceInfo, object: id}, name) }
	if d.Has("cl_nv_device_attribute_query") {
		d.NvidiaSM = 10*ask(deviceCapabilityMajorNV) + ask(deviceCapabilityMinorNV)
		d.Watchdog = ask(deviceKernelTimeoutNV) != 0
	}
	if d.Type != "gpu" {
		return
	}
	if d.Has("cl_amd_device_attribute_query") {
		const channelBits = 32
		d.Board = (&query{get: clGetDeviceInfo, object: id}).name(deviceBoardNameAMD)
		d.UnitLanes = ask(deviceSIMDsPerUnitAMD) * ask(deviceSIMDWidthAMD)
		d.MinSubgroupSize = ask(deviceWavefrontAMD)
		d.MemoryBusBits = channelBits * ask(deviceMemChannelsAMD)
	}
	if d.Has("cl_intel_device_attribute_query") {
		d.IntelIP = intelIP(ask(deviceIPVersionIntel))
	}
}

// intelIP writes a version as in 12.55. Intel's runtime has packed it in two ways, and the older one leaves the
// highest ten bits 0.
func intelIP(packed int) string {
	switch {
	case packed == 0:
		return ""
	case packed>>22 == 0:
		return fmt.Sprintf("%d.%d", packed>>16, packed>>8&0xff)
	}
	return fmt.Sprintf("%d.%d", packed>>22, packed>>14&0xff)
}
