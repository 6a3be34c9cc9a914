// Package occupancy works out how much of an NVIDIA multiprocessor a kernel can fill, and what limits that.
package occupancy

import (
	"fmt"

	"clsuite/harness/internal/record"
)

// A multiprocessor holds the resources of one SM.
type multiprocessor struct{ warps, groups, localKiB int }

// multiprocessors is keyed by compute capability. Sources: "Technical Specifications per Compute Capability" in the
// CUDA programming guide, and the toolkit's cuda_occupancy.h.
var multiprocessors = map[int]multiprocessor{
	70: {64, 32, 96}, 75: {32, 16, 64},
	80: {64, 32, 164}, 86: {48, 16, 100}, 87: {48, 16, 164}, 89: {48, 24, 100},
	90: {64, 32, 228}, 100: {64, 32, 228}, 120: {48, 24, 100},
}

const (
	warpSize = 32
	// Each quarter of a multiprocessor has its own registers, and gives them to a warp in steps.
	quarters, registersPerQuarter, registerStep = 4, 16 << 10, 8
	mostRegisters, mostGroupSize                = 255, 1024
)

// The values of Limit.By.
const (
	GroupSize   = "work-group size"
	Registers   = "registers"
	LocalMemory = "local memory"
)

// A Limit is a kernel's theoretical occupancy, and the resource that limits it.
type Limit struct {
	// Groups counts the work-groups that are resident together. Share is their part of the warps that could be.
	Groups int
	Share  float64
	// By names the resource that runs out first, and is "" at full occupancy.
	By string
}

// Of returns the zero Limit if the device's limits, the kernel's registers or its work-group size are not known.
func Of(device record.Device, k record.Kernel) Limit {
	m, known := multiprocessors[device.NvidiaSM]
	if !known || k.Registers < 1 || k.Registers > mostRegisters || k.GroupSize < 1 || k.GroupSize > mostGroupSize ||
		k.LocalBytes < 0 || k.LocalBytes > m.localKiB<<10 {
		return Limit{}
	}
	warps := roundUp(k.GroupSize, warpSize) / warpSize
	limit := Limit{Groups: min(m.groups, m.warps/warps), By: GroupSize}
	lower := func(groups int, by string) {
		if groups < limit.Groups {
			limit = Limit{Groups: groups, By: by}
		}
	}
	lower(registersPerQuarter/(warpSize*roundUp(k.Registers, registerStep))*quarters/warps, Registers)
	if bytes := localBytesTaken(device.NvidiaSM, k.LocalBytes); bytes > 0 {
		lower(m.localKiB<<10/bytes, LocalMemory)
	}
	if limit.Share = float64(limit.Groups*warps) / float64(m.warps); limit.Share == 1 {
		limit.By = ""
	}
	return limit
}

// localBytesTaken adds the KiB that the OpenCL driver reserves for each work-group since sm_80.
func localBytesTaken(sm, bytes int) int {
	if sm < 80 {
		return roundUp(bytes, 256)
	}
	return roundUp(bytes+1<<10, 128)
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// String returns text such as "25%, limited by registers", or "" for the zero Limit.
func (l Limit) String() string {
	switch {
	case l.Groups == 0:
		return ""
	case l.By == "":
		return "100%"
	}
	return fmt.Sprintf("%.0f%%, limited by %s", 100*l.Share, l.By)
}
