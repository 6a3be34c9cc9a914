package burn

import (
	"cmp"
	"math"
	"math/bits"
	"os"
	"regexp"
	"strconv"

	"clsuite/harness/internal/record"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	wordBytes = 4
	// A slab is the memory of one execution. The smallest slab keeps more than three work-groups busy, which the
	// majority vote needs.
	leastSlab, largestSlab = 1 << 20, 1 << 30
)

// defaultShare leaves the OpenCL driver some room, and the host most of its own memory.
func defaultShare(device record.Device) float64 {
	if device.SharesHostRAM {
		return 0.1
	}
	return 0.95
}

// cgroupLimit is the lowest limit of this process's control group and those above it, under cgroup v1 or v2.
var cgroupLimit = memlimit.FromCgroup

// freeMemory asks the system and does not try allocating, because a runtime may grant more than there is, and swap.
// reported is the card's own figure, or 0.
func freeMemory(device record.Device, reported int) int {
	if !device.SharesHostRAM {
		return min(device.GlobalMemory, cmp.Or(reported, device.GlobalMemory/20*19))
	}
	available := numberIn("/proc/meminfo", `MemAvailable: *(\d+) kB`) << 10
	free := min(device.GlobalMemory, cmp.Or(available, device.GlobalMemory))
	// An error means that the process has no limit.
	if limit, err := cgroupLimit(); err == nil {
		own := numberIn("/proc/self/status", `RssAnon:\s*(\d+) kB`) << 10
		free = min(free, max(0, int(min(limit, math.MaxInt))-own))
	}
	return free
}

// numberIn returns 0 if the file or the match is absent.
func numberIn(path, expression string) (number int) {
	text, _ := os.ReadFile(path)
	if match := regexp.MustCompile(expression).FindSubmatch(text); match != nil {
		number, _ = strconv.Atoi(string(match[1]))
	}
	return number
}

// cutIntoSlabs gives slabs of a power of two, small enough to leave at most a 64th of the bytes over.
func cutIntoSlabs(bytes, maxAllocation int) (size, count int) {
	size = powerOfTwoUpTo(max(leastSlab, min(bytes/64, largestSlab, maxAllocation)))
	return size, max(1, bytes/size)
}

func powerOfTwoUpTo(limit int) int { return 1 << (bits.Len(uint(max(1, limit))) - 1) }
