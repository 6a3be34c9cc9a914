package telemetry

import (
	"reflect"
	"runtime"
	"slices"

	"clsuite/harness/internal/record"

	"github.com/ebitengine/purego"
)

const nvmlSuccess = 0

// An nvmlCard is a card of NVIDIA's.
type nvmlCard struct {
	// handle is the device's, and board the whole card's. They differ for a MIG instance.
	library, handle, board uintptr
	shutdown               func() int32
}

// bind sets a function to the first of these symbols that the library has. Older versions of NVML lack the newer
// symbols.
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
	// nvmlInitWithFlags could skip attaching the cards, but NVIDIA 580 then finds no card by its UUID.
	var start func() int32
	if !c.bind(&start, "nvmlInit_v2") || !c.bind(&c.shutdown, "nvmlShutdown") || start() != nvmlSuccess {
		return nil
	}
	find := func(symbol, key string) bool {
		var handleBy func(key string, handle *uintptr) int32
		return c.bind(&handleBy, symbol) && handleBy(key, &c.handle) == nvmlSuccess
	}
	// Looking up a MIG instance by PCI address would give the whole card, with the other instances' processes.
	if device.UUID != "" && (find("nvmlDeviceGetHandleByUUID", "GPU-"+device.UUID) || find("nvmlDeviceGetHandleByUUID", "MIG-"+device.UUID)) ||
		device.UUID == "" && device.PCI != "" && find("nvmlDeviceGetHandleByPciBusId_v2", device.PCI) {
		var boardOf func(instance uintptr, board *uintptr) int32
		if !c.bind(&boardOf, "nvmlDeviceGetDeviceHandleFromMigDeviceHandle") || boardOf(c.handle, &c.board) != nvmlSuccess {
			c.board = c.handle
		}
		return c
	}
	c.Close()
	return nil
}

func (c *nvmlCard) Processes() int {
	const symbol = "nvmlDeviceGetComputeRunningProcesses"
	// An entry's size differs between versions of NVML, and only the number of entries is read.
	const mostProcesses, largestEntryWords = 1024, 8
	var list func(handle uintptr, count *uint32, entries *uint64) int32
	count, entries := uint32(mostProcesses), make([]uint64, mostProcesses*largestEntryWords)
	if !c.bind(&list, symbol+"_v3", symbol+"_v2", symbol) || list(c.handle, &count, &entries[0]) != nvmlSuccess {
		return 0
	}
	return int(count)
}

// ask calls nvmlDeviceGet<name>, which takes a handle, some constants, and a pointer to its answer.
func ask[T any](c *nvmlCard, handle uintptr, name string, constants ...uintptr) (answer T, ok bool) {
	ok = c.call(name, &answer, handle, constants)
	return answer, ok
}

func (c *nvmlCard) call(name string, answer any, handle uintptr, constants []uintptr) bool {
	address, err := purego.Dlsym(c.library, "nvmlDeviceGet"+name)
	if err != nil {
		return false
	}
	var pinner runtime.Pinner
	pinner.Pin(answer)
	defer pinner.Unpin()
	code, _, _ := purego.SyscallN(address, slices.Concat([]uintptr{handle}, constants, []uintptr{reflect.ValueOf(answer).Pointer()})...)
	return int32(code) == nvmlSuccess
}

// figure returns the board's answer of the type unsigned int, or 0.
func (c *nvmlCard) figure(name string, constants ...uintptr) float64 {
	value, _ := ask[uint32](c, c.board, name, constants...)
	return float64(value)
}

// The values of NVML's enumerations.
const (
	clockSM, clockMemory               = 1, 2
	sensorGPU, thresholdSlowdown       = 0, 1
	corrected, uncorrected, sinceStart = 0, 1, 0
	fieldMemoryTemperature             = 82
)

// Read takes the clock and its reasons first, since they change soonest once a load has ended.
func (c *nvmlCard) Read() *record.Reading {
	r := record.Reading{
		Throttle: c.throttle(), ClockMHz: c.figure("ClockInfo", clockSM), MemoryClockMHz: c.figure("ClockInfo", clockMemory),
		PowerW: c.figure("PowerUsage") / 1000, TemperatureC: c.figure("Temperature", sensorGPU),
	}
	utilisation, _ := ask[struct{ gpu, memory uint32 }](c, c.board, "UtilizationRates")
	r.BusyPercent = float64(utilisation.gpu)
	field := struct {
		id, scope       uint32
		_               [2]int64
		valueType, code uint32
		value           [2]uint32
	}{id: fieldMemoryTemperature}
	const unsignedInt = 1
	if c.call("FieldValues", &field, c.board, []uintptr{1}) && field.code == nvmlSuccess && field.valueType == unsignedInt {
		r.MemoryTemperatureC = float64(field.value[0])
	}
	return nilIfEmpty(r)
}

func (c *nvmlCard) throttle() (reasons []record.Throttle) {
	const setting, powerCap, slowdown, softwareThermal, hardwareThermal, powerBrake = 0x2, 0x4, 0x8, 0x20, 0x40, 0x80
	bits, ok := ask[uint64](c, c.board, "CurrentClocksEventReasons")
	if !ok {
		bits, _ = ask[uint64](c, c.board, "CurrentClocksThrottleReasons")
	}
	for reason, mask := range map[record.Throttle]uint64{
		record.ThrottleSetting: setting, record.ThrottlePower: powerCap,
		record.ThrottleThermal: softwareThermal | hardwareThermal, record.ThrottleHardware: slowdown | powerBrake,
	} {
		if bits&mask != 0 {
			reasons = append(reasons, reason)
		}
	}
	slices.Sort(reasons)
	return reasons
}

func (c *nvmlCard) Survey() *record.Telemetry {
	counts := c.counts()
	t := &record.Telemetry{
		Source: "nvml", PowerLimitW: c.figure("EnforcedPowerLimit") / 1000, DefaultPowerLimitW: c.figure("PowerManagementDefaultLimit") / 1000,
		MaxClockMHz: c.figure("MaxClockInfo", clockSM), SlowdownC: c.figure("TemperatureThreshold", thresholdSlowdown),
		Link:   c.Link(),
		Before: counts, After: counts,
	}
	if c.handle == c.board {
		t.Lanes, t.MemoryBusBits = int(c.figure("NumGpuCores")), int(c.figure("MemoryBusWidth"))
		t.MaxMemoryClockMHz = c.figure("MaxClockInfo", clockMemory)
	}
	return t
}

func (c *nvmlCard) counts() record.Counts {
	counts := record.Counts{}
	for counter, kind := range map[record.Counter]uintptr{record.CorrectedECC: corrected, record.UncorrectedECC: uncorrected} {
		if count, ok := ask[int64](c, c.board, "TotalEccErrors", kind, sinceStart); ok {
			counts[counter] = count
		}
	}
	if count, ok := ask[uint32](c, c.board, "PcieReplayCounter"); ok {
		counts[record.Replays] = int64(count)
	}
	var remapped func(handle uintptr, corrected, uncorrected, pending, failed *uint32) int32
	var rows [4]uint32
	if c.bind(&remapped, "nvmlDeviceGetRemappedRows") && remapped(c.board, &rows[0], &rows[1], &rows[2], &rows[3]) == nvmlSuccess {
		counts[record.RemappedRows] = int64(rows[0]) + int64(rows[1])
		counts[record.RemapPending], counts[record.RemapFailed] = int64(min(rows[2], 1)), int64(min(rows[3], 1))
	} else if pending, ok := ask[uint32](c, c.board, "RetiredPagesPendingStatus"); ok {
		// Before Ampere, a card retires pages in place of rows.
		counts[record.RemapPending] = int64(pending)
	}
	return counts
}

func (c *nvmlCard) FreeMemory() int {
	memory, _ := ask[struct{ total, free, used uint64 }](c, c.handle, "MemoryInfo")
	return int(memory.free)
}

func (c *nvmlCard) Close() { c.shutdown() }

func (c *nvmlCard) Link() record.Link {
	return record.Link{
		Generation: int(c.figure("CurrPcieLinkGeneration")), MaxGeneration: int(c.figure("MaxPcieLinkGeneration")),
		Width: int(c.figure("CurrPcieLinkWidth")), MaxWidth: int(c.figure("MaxPcieLinkWidth")),
	}
}
