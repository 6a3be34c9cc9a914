package telemetry

import (
	"clsuite/harness/internal/record"

	"github.com/ebitengine/purego"
)

const nvmlSuccess = 0

// An nvmlCard is a card of NVIDIA's.
type nvmlCard struct {
	library, handle uintptr
	shutdown        func() int32
}

// bind sets a function to the first of these symbols that the library has. Older drivers lack the newer.
func (c *nvmlCard) bind(function any, symbols ...string) bool {
	for _, symbol := range symbols {
		if address, err := purego.Dlsym(c.library, symbol); err == nil {
			purego.RegisterFunc(function, address)
			return true
		}
	}
	return false
}

// openNVML returns nil if the library is absent, or does not know the device.
func openNVML(name string, device record.Device) Card {
	library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil
	}
	c := &nvmlCard{library: library}
	// With the flag that attaches no card, driver 580 finds none by its UUID.
	var start func() int32
	if !c.bind(&start, "nvmlInit_v2") || !c.bind(&c.shutdown, "nvmlShutdown") || start() != nvmlSuccess {
		return nil
	}
	find := func(symbol, key string) bool {
		var handleBy func(key string, handle *uintptr) int32
		return c.bind(&handleBy, symbol) && handleBy(key, &c.handle) == nvmlSuccess
	}
	// The address would give a MIG instance its whole card, with the other instances' processes.
	if device.UUID != "" && (find("nvmlDeviceGetHandleByUUID", "GPU-"+device.UUID) || find("nvmlDeviceGetHandleByUUID", "MIG-"+device.UUID)) ||
		device.UUID == "" && device.PCI != "" && find("nvmlDeviceGetHandleByPciBusId_v2", device.PCI) {
		return c
	}
	c.Close()
	return nil
}

func (c *nvmlCard) Processes() int {
	const symbol = "nvmlDeviceGetComputeRunningProcesses"
	// An entry's size differs between drivers, and only their number is read.
	const mostProcesses, largestEntryWords = 1024, 8
	var list func(handle uintptr, count *uint32, entries *uint64) int32
	count, entries := uint32(mostProcesses), make([]uint64, mostProcesses*largestEntryWords)
	if !c.bind(&list, symbol+"_v3", symbol+"_v2", symbol) || list(c.handle, &count, &entries[0]) != nvmlSuccess {
		return 0
	}
	return int(count)
}

func (c *nvmlCard) Close() { c.shutdown() }
