package opencl

import (
	"fmt"
	"unsafe"

	"clsuite/harness/internal/record"
)

const (
	deviceUUID        = 0x106A
	devicePCIBusInfo  = 0x410F
	devicePCIBusNV    = 0x4008
	devicePCISlotNV   = 0x4009
	devicePCIDomainNV = 0x400A
	deviceTopologyAMD = 0x4037
)

// optional reads a property that an OpenCL driver may lack although it lists the extension.
func optional[T any](device handle, name uint32) (value T, ok bool) {
	code := clGetDeviceInfo(device, name, unsafe.Sizeof(value), unsafe.Pointer(&value), nil)
	return value, code == 0
}

// uuid returns "" where the runtime gives none.
func uuid(d record.Device, id handle) string {
	if !d.Has("cl_khr_device_uuid") {
		return ""
	}
	u, ok := optional[[16]byte](id, deviceUUID)
	if !ok || u == [16]byte{} {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x-%x-%x", u[:4], u[4:6], u[6:8], u[8:10], u[10:])
}

// pciAddress writes the address as lspci -D does, or "" where the runtime gives none.
func pciAddress(d record.Device, id handle) string {
	const layout = "%04x:%02x:%02x.%x"
	if d.Has("cl_khr_pci_bus_info") {
		if info, ok := optional[[4]uint32](id, devicePCIBusInfo); ok {
			return fmt.Sprintf(layout, info[0], info[1], info[2], info[3])
		}
	}
	if d.Has("cl_nv_device_attribute_query") {
		domain, _ := optional[uint32](id, devicePCIDomainNV)
		slot, _ := optional[uint32](id, devicePCISlotNV)
		if bus, ok := optional[uint32](id, devicePCIBusNV); ok {
			return fmt.Sprintf(layout, domain, bus, slot>>3, slot&7)
		}
	}
	if d.Has("cl_amd_device_attribute_query") {
		const pcie = 1
		topology, ok := optional[struct {
			kind                  uint32
			_                     [17]byte
			bus, device, function byte
		}](id, deviceTopologyAMD)
		if ok && topology.kind == pcie {
			return fmt.Sprintf(layout, 0, topology.bus, topology.device, topology.function)
		}
	}
	return ""
}
